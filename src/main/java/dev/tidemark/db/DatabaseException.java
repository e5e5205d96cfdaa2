package dev.tidemark.db;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * A failed statement. PostgreSQL's messages can quote row values, so the driver's exception is not kept as the cause,
 * and this one is safe to log and to send.
 */
public final class DatabaseException extends ApiException {
    /** The driver gives every failure a state. The pool gives none when it has no connection to lend. */
    private static final String NO_CONNECTION = "08000";

    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /** Failures that pass, by SQLSTATE or by its two-character class. */
    private static final Map<String, String> PASSING = Map.of(
            "08",
            "The database cannot be reached, or all connections to it are busy.",
            "25006",
            "The database is read-only at the moment.",
            "28",
            "The database refused the service's login.",
            "40",
            "The request collided with another transaction.",
            "53",
            "The database is short of memory or connections.",
            "53100",
            "The database's storage is full.",
            LOCK_NOT_AVAILABLE,
            "Another transaction holds a lock that this request needs.",
            "57",
            "The database is starting or stopping.",
            "57014",
            "The query was cancelled or reached the time limit.");

    private final String sqlState;
    private final @Nullable ServerErrorMessage serverError;

    public DatabaseException(SQLException failure) {
        this(failure, Objects.requireNonNullElse(failure.getSQLState(), NO_CONNECTION));
    }

    private DatabaseException(SQLException failure, String sqlState) {
        super(
                passingCause(sqlState).isPresent() ? ErrorCode.UNAVAILABLE : ErrorCode.INTERNAL,
                passingCause(sqlState).orElseGet(() -> describe(failure, sqlState)),
                passingCause(sqlState).isPresent() ? "Try again shortly." : "");
        this.sqlState = sqlState;
        this.serverError = serverErrorOf(failure);
        setStackTrace(failure.getStackTrace());
    }

    /** Whether the statement gave up waiting for a lock. */
    public static boolean isLockTimeout(SQLException failure) {
        return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
    }

    public boolean isLockTimeout() {
        return LOCK_NOT_AVAILABLE.equals(sqlState);
    }

    public String sqlState() {
        return sqlState;
    }

    /** PostgreSQL's own report. Its message and detail may hold row values; its constraint and column names do not. */
    public Optional<ServerErrorMessage> serverError() {
        return Optional.ofNullable(serverError);
    }

    private static Optional<String> passingCause(String sqlState) {
        return Optional.ofNullable(PASSING.getOrDefault(sqlState, PASSING.get(sqlState.substring(0, 2))));
    }

    private static String describe(SQLException failure, String sqlState) {
        var report = serverErrorOf(failure);
        // Data exceptions quote the bad value, and an application's RAISE may say anything.
        boolean mayQuoteValues = sqlState.startsWith("22") || sqlState.startsWith("P0");
        var message = report == null ? failure.getMessage() : report.getMessage();
        return "The database reported SQLSTATE " + sqlState + (mayQuoteValues ? "" : ": " + message) + ".";
    }

    private static @Nullable ServerErrorMessage serverErrorOf(SQLException failure) {
        if (failure instanceof PSQLException reported) {
            return reported.getServerErrorMessage();
        }
        var batchMember = failure.getNextException();
        return batchMember == null ? null : serverErrorOf(batchMember);
    }
}
