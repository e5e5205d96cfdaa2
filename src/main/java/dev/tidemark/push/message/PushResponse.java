package dev.tidemark.push.message;

import dev.tidemark.delivery.page.LargeAnswer;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "One result for each transaction, in order",
        requiredProperties = {"results", "keepKey"})
public record PushResponse(
        List<PushResult> results,
        @Schema(description = KEEP_KEY) String keepKey) implements LargeAnswer {
    static final String KEEP_KEY = "32 bytes in base64, always the same for this user and clientId. A device encrypts"
            + " with it the transactions that it keeps in case of a restore.";
}
