package dev.tidemark.compat;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What both protocols do with a position that is no longer good: start again, since neither has an error for it. */
final class Positions {
    private static final Set<ErrorCode> LOST = EnumSet.of(
            ErrorCode.TOKEN_EXPIRED, ErrorCode.TOKEN_DIVERGED, ErrorCode.INVALID_TOKEN, ErrorCode.TOKEN_SCOPE_MISMATCH);

    private Positions() {}

    /** The result of reading on from a position; empty if the position is lost. */
    static <T> Optional<T> unlessLost(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (ApiException failure) {
            if (LOST.contains(failure.code())) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
