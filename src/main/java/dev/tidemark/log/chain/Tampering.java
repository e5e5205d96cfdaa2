package dev.tidemark.log.chain;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The log and the chain disagree. */
final class Tampering extends ApiException {
    private final String finding;
    private final @Nullable Long version;

    Tampering(String finding, @Nullable Long version) {
        super(ErrorCode.CONFLICT, finding, "Run POST /v1/integrity/verify, and restore the log if it was altered.");
        this.finding = finding;
        this.version = version;
    }

    String finding() {
        return finding;
    }

    @Nullable
    Long version() {
        return version;
    }
}
