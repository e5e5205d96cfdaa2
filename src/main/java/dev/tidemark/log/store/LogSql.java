package dev.tidemark.log.store;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The pieces that statements on the log share. Only the package {@code log} may use them.
 *
 * <p>The log's statistics are stale just when it matters, after a burst of writes. So each statement asks for an order
 * that only one index has, and sorting is off. It says {@code = any} for a single value, since the planner would drop a
 * column compared by {@code =} from that order.
 */
public final class LogSql {
    /** The entries after one position and up to another. */
    public static final String IN_RANGE = "(version, position) > (?, ?) and (version, position) <= (?, ?)";

    /** The entries of the row {@code asked.id}. The index by row is partial, so its condition must be repeated. */
    public static final String OF_ASKED_ROW = "row_id = any (array[asked.id]) and row_id is not null";

    /** The entries of an actor, who is both parameters. The index holds only the start of a name. */
    public static final String BY_ACTOR = "left(actor, 128) = any (array[left(?, 128)]) and actor = ?";

    private LogSql() {}

    /**
     * {@link #IN_RANGE} for a range that may lie within one version. A comparison of pairs ends an index scan only
     * where the version does, so going through a large transaction in batches would be quadratic.
     */
    public static String between(Position after, Position until) {
        return after.version() == until.version()
                ? "version = %s and position > %s and position <= %s"
                        .formatted(until.version(), after.position(), until.position())
                : "(version, position) > (%s, %s) and (version, position) <= (%s, %s)"
                        .formatted(after.version(), after.position(), until.version(), until.position());
    }

    /** A statement's parameters, in which a position stands for two: its version, then its place in that. */
    public static Object[] params(Object... values) {
        var params = new ArrayList<Object>();
        for (Object value : values) {
            params.addAll(value instanceof Position at ? List.of(at.version(), at.position()) : List.of(value));
        }
        return params.toArray();
    }

    /** Reads the columns {@code version} and {@code position}. */
    public static Position position(ResultSet row) throws SQLException {
        return new Position(row.getLong("version"), row.getInt("position"));
    }

    /** Reads those and {@code committed_at}. */
    public static Mark mark(ResultSet row) throws SQLException {
        return new Mark(position(row), Times.micros(Sql.instant(row, "committed_at")));
    }

    /** Reads the columns {@code version} and {@code committed_at}. */
    public static Mark endOfCommit(ResultSet row) throws SQLException {
        return Mark.endOf(row.getLong("version"), Sql.instant(row, "committed_at"));
    }
}
