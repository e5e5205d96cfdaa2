package dev.tidemark.audit.count;

import dev.tidemark.db.TableName;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How many of the newest changes name nobody. */
@Schema(
        description = "How many of the newest inserts, updates and deletes have no actor",
        requiredProperties = {"changes", "withoutActor", "writers"})
public record Attribution(
        @Schema(description = "How many were looked at: 5,000, or fewer if they are large")
        int changes,

        @Schema(description = "An actor that was erased does not count as missing")
        int withoutActor,

        @Schema(description = "The commit time of the oldest of them") @Nullable
        Instant from,

        @Schema(description = "Where those without an actor came from, most first")
        List<UnnamedWriter> writers) {
    @Schema(requiredProperties = {"table", "changes"})
    public record UnnamedWriter(TableName table, @Nullable String dbUser, int changes) {}
}
