package dev.tidemark.push.message;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "Which of a device's transactions the database has",
        requiredProperties = {"applied", "keepKey"})
public record ReceiptsResponse(
        @Schema(description = "Those of the ids that have applied, in the order asked")
        List<String> applied,

        @Schema(description = PushResponse.KEEP_KEY) String keepKey) {}
