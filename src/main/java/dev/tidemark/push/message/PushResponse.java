package dev.tidemark.push.message;

import dev.tidemark.delivery.page.LargeAnswer;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "One result for each transaction, in order", requiredProperties = "results")
public record PushResponse(List<PushResult> results) implements LargeAnswer {}
