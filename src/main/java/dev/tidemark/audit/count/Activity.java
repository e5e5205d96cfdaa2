package dev.tidemark.audit.count;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.log.count.OpCounts;
import dev.tidemark.log.gap.NamedGap;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How many entries were committed when. */
@Schema(
        description = "Entries per bucket of time",
        requiredProperties = {"bucketSeconds", "total", "buckets", "gaps"})
public record Activity(
        @Schema(description = "The start of the first bucket; null if there is none") @Nullable
        Instant from,

        @Schema(description = "The end of the last bucket") @Nullable
        Instant to,

        long bucketSeconds,
        long total,

        @Schema(description = "If no start was given and history has been purged: nothing after this time has been")
        @Nullable
        Instant completeFrom,

        @Schema(description = "Oldest first, empty ones included. The first and last count only what is in range.")
        List<Bucket> buckets,

        @Schema(description = Wire.GAPS) List<NamedGap> gaps) {

    @Schema(name = "ActivityBucket")
    public record Bucket(Instant at, @JsonUnwrapped OpCounts counts) {}
}
