package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.step.Edit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Tells a user why the database refused a transaction. PostgreSQL's own texts can quote hidden rows, so only TM400's is used. */
final class Failures {
    private static final Logger LOG = Logger.getLogger(Failures.class);

    /** Classes of SQLSTATE that blame the set-up and not the data. The user's work waits until that is mended. */
    private static final Set<String> SET_UP = Set.of("25", "3F", "42", "58", "XX");

    /**
     * The context of a failure to read a parameter, such as "unnamed portal parameter $2", in any language. Types such
     * as tsquery, ltree and geometry report a bad value with an SQLSTATE that otherwise blames the set-up.
     */
    private static final Pattern READING_A_VALUE = Pattern.compile("[^:\\n]*(?<!\\w)\\$\\d+.*");

    /** The SQLSTATE with which an application says that its message is meant for the user. */
    private static final String FOR_THE_DEVICE = "TM400";

    private static final String NO_PRIVILEGE = "42501";
    private static final String BAD_VALUE = "22";

    private static final Map<String, String> CAUSES = Map.of(
            "22001",
            "A value is too long for its column.",
            "22003",
            "A number is out of its column's range.",
            BAD_VALUE,
            "A value does not fit its column's type.",
            "23502",
            "A required column is null.",
            "23503",
            "A row refers to one that does not exist, or is still referred to.",
            "23505",
            "A value must be unique.",
            "23",
            "A row breaks a constraint.",
            "54",
            "A value is too large for the database.");

    private Failures() {}

    static PushResult explain(String id, DatabaseException failure, List<Edit> edits) {
        String state = failure.sqlState();
        if (state.equals(FOR_THE_DEVICE)) {
            String message =
                    failure.serverError().map(ServerErrorMessage::getMessage).orElse("");
            return PushResult.rejected(id, constraint(failure), Problem.of(ErrorCode.INVALID_REQUEST, message));
        }
        if (cannotSwitchRole(failure)) {
            return retry(id, failure);
        }
        boolean raised = routine(failure).equals("exec_stmt_raise");
        String kind = isUnreadableValue(failure) && SET_UP.contains(state.substring(0, 2))
                ? BAD_VALUE
                : state.substring(0, 2);
        if (failure.code().retryable() || (!raised && SET_UP.contains(kind))) {
            return retry(id, failure);
        }
        String constraint = constraint(failure);
        String cause = raised
                ? "A trigger or function refused the change."
                : CAUSES.getOrDefault(state, CAUSES.getOrDefault(kind, "The database refused the change."));
        String detail = cause
                + (constraint == null ? "" : " The constraint is " + constraint + ".")
                + visibleColumn(failure, edits)
                        .map(name -> " The column is " + name + ".")
                        .orElse("")
                + " SQLSTATE " + state + ".";
        return PushResult.rejected(id, constraint, Problem.of(ErrorCode.INVALID_REQUEST, detail));
    }

    /** Whether a grant or a policy said no. Under runAs that is the application's answer, and no fault in the set-up. */
    static boolean isDenial(DatabaseException failure) {
        return failure.sqlState().equals(NO_PRIVILEGE)
                && !cannotSwitchRole(failure)
                && !routine(failure).equals("check_enable_rls");
    }

    static PushResult denied(String id) {
        return PushResult.rejected(
                id,
                null,
                Problem.of(
                        ErrorCode.FORBIDDEN,
                        "The database's grants or policies do not let this user make the change."));
    }

    static PushResult retry(String id, DatabaseException failure) {
        if (failure.code().retryable()) {
            return PushResult.retry(id, failure.problem());
        }
        LOG.warnf("A push must wait for an admin. %s", failure.getMessage());
        return PushResult.retry(id, Problem.of(ErrorCode.UNAVAILABLE, setUpProblem(failure)));
    }

    private static @Nullable String constraint(DatabaseException failure) {
        return failure.serverError().map(ServerErrorMessage::getConstraint).orElse(null);
    }

    private static boolean cannotSwitchRole(DatabaseException failure) {
        return routine(failure).equals("call_string_check_hook")
                && failure.serverError().map(ServerErrorMessage::getWhere).isEmpty();
    }

    private static boolean isUnreadableValue(DatabaseException failure) {
        return failure.serverError()
                .map(ServerErrorMessage::getWhere)
                .filter(READING_A_VALUE.asMatchPredicate())
                .isPresent();
    }

    /** Tells apart causes that share an SQLSTATE, whatever the language of the server's messages. */
    private static String routine(DatabaseException failure) {
        return failure.serverError().map(ServerErrorMessage::getRoutine).orElse("");
    }

    private static String setUpProblem(DatabaseException failure) {
        String state = failure.sqlState();
        if (cannotSwitchRole(failure)) {
            return "The service cannot run as the collection's role. An admin must create it, or grant it to the service.";
        }
        if (routine(failure).equals("check_enable_rls")) {
            return "Row-level security applies to the service's database role. An admin must give it BYPASSRLS.";
        }
        return state.equals(NO_PRIVILEGE)
                ? "The service's database role lacks a privilege for this write. An admin must grant it."
                : "The table's definition is changing, or a trigger or function is faulty (SQLSTATE " + state
                        + "). Try again later.";
    }

    private static Optional<String> visibleColumn(DatabaseException failure, List<Edit> edits) {
        return failure.serverError()
                .map(ServerErrorMessage::getColumn)
                .flatMap(name -> edits.stream()
                        .map(Edit::target)
                        .filter(target -> target.visible().containsKey(name))
                        .map(target -> target.deviceName(name))
                        .findFirst());
    }
}
