package dev.tidemark.capture.recovery;

import dev.tidemark.db.DatabaseException;
import java.util.Set;

/**
 * Why a round failed.
 *
 * @param cause in words for the user, and free of row values
 */
record RoundFailure(Blame blame, String cause) {
    enum Blame {
        /** No round of any size could have worked. */
        DATABASE,
        /** A purge or an erasure deleted a large value just as the round used it again. */
        COLLISION,
        /** Nearly always chance. But some hosts end a session whose transaction is too long. */
        CONNECTION,
        /** The round's size, or something in it. */
        WORK
    }

    /** Read-only, a full disk, no connections left, a lock. */
    private static final Set<String> DATABASE_STATES = Set.of("25006", "53100", "53300", "55P03");

    private static final String TEMP_FILE_LIMIT = "53400";

    static RoundFailure of(Throwable thrown) {
        Throwable innermost = thrown;
        for (Throwable failure = thrown; failure != null; failure = failure.getCause()) {
            if (failure instanceof DatabaseException statement) {
                return of(statement);
            }
            innermost = failure;
        }
        return new RoundFailure(
                Blame.WORK,
                innermost instanceof OutOfMemoryError
                        ? "The service ran out of memory."
                        : "The service met a " + innermost.getClass().getSimpleName() + ", which its log shows.");
    }

    private static RoundFailure of(DatabaseException failure) {
        String state = failure.sqlState();
        if (state.startsWith("08") || state.startsWith("57")) {
            return new RoundFailure(Blame.CONNECTION, "The database ends the session or its statement each time.");
        } else if (state.startsWith("40")) {
            return new RoundFailure(Blame.COLLISION, String.valueOf(failure.getMessage()));
        }
        return new RoundFailure(
                DATABASE_STATES.contains(state) ? Blame.DATABASE : Blame.WORK,
                state.equals(TEMP_FILE_LIMIT)
                        ? "It needs more than the database's temp_file_limit."
                        : String.valueOf(failure.getMessage()));
    }

    /** The problem of a table that is set aside for this. */
    String problem(String what) {
        return what + " could not be sealed. " + cause
                + " The table's changes are set aside, and will be sealed once the cause is gone.";
    }
}
