package dev.tidemark.log.chain;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The result of verifying the log. */
@Schema(
        description = "The result of verifying the log",
        requiredProperties = {"intact", "anchored", "fromVersion", "toVersion", "entries", "purges", "erasures"})
public record Verdict(
        boolean intact,

        @Schema(description = "Whether a digest was given. Without one, a recomputed chain passes.")
        boolean anchored,

        @Schema(description = "The oldest version whose entries were checked; 0 if none were")
        long fromVersion,

        @Schema(description = "The newest version up to which the entries match the chain")
        long toVersion,

        @Schema(description = "How many entries were checked")
        long entries,

        @Schema(description = "Where the damage begins, if that can be told") @Nullable
        Long firstBadVersion,

        @Schema(description = "What is wrong") @Nullable String problem,

        @Schema(description = "Since the digest. Check that each was meant to happen.")
        List<Removal> purges,

        @Schema(description = "Since the digest. Check that each was meant to happen.")
        List<Removal> erasures,

        @Schema(description = "Set if there are over 10,000 of those: the `cursor` for /v1/integrity/removals")
        @Nullable
        String next) {}
