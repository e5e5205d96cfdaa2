package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;

/** SQL conditions for the log entries or tallies that a caller may count. They hold only numbers of our own. */
public final class Visible {
    private record Named(int id, int tableId, TableName name, Position since) {
        /**
         * A table that has left the scope's schema counts only under the names that it had there, and one that was
         * swapped out only until then.
         */
        boolean isElsewhere(Coverage coverage) {
            var departure = coverage.departed().get(tableId);
            if (departure == null) {
                return false;
            }
            return coverage.scope().kind() == Scope.Kind.SCHEMA
                    ? !departure.formerName().schema().equals(name.schema())
                    : !departure.mark().position().isAfter(since);
        }
    }

    private final String granted;

    /** The newest version of the range that any table has lost, or 0. */
    private final long purgedUntil;

    private Visible(String granted, long purgedUntil) {
        this.granted = "op <> 'E' and " + granted;
        this.purgedUntil = purgedUntil;
    }

    /** The horizon is the newest among the tables of the scope if that lies in the range, and otherwise the origin. */
    public static Visible to(Connection connection, Coverage coverage, Mark horizon) throws SQLException {
        var tableIds = coverage.tableIdsAfter(Position.endOf(0));
        if (tableIds == null) {
            return new Visible("true", horizon.version());
        }
        // A table may have been in a schema that is not granted. Shapes tell both the table and its name.
        var shapes = Sql.list(
                connection,
                "select id, table_id, body ->> 'schema', body ->> 'name', version, position from tidemark.shape where table_id = any (?)",
                row -> new Named(
                        row.getInt(1),
                        row.getInt(2),
                        new TableName(row.getString(3), row.getString(4)),
                        new Position(row.getLong(5), row.getInt(6))),
                (Object) tableIds.toArray(Integer[]::new));
        return new Visible(
                shapes.stream()
                        .filter(shape -> coverage.grants(shape.tableId(), shape.name()) && !shape.isElsewhere(coverage))
                        .map(shape -> Integer.toString(shape.id()))
                        .collect(Collectors.joining(",", "shape_id = any ('{", "}'::integer[])")),
                horizon.version());
    }

    boolean crossesHorizon() {
        return purgedUntil > 0;
    }

    /** In scope, granted, and no erase entry. It names no columns but {@code shape_id} and {@code op}. */
    String granted() {
        return granted;
    }

    /** Also not purged or archived: a cleanup deletes only after it has moved the horizon, and leaves ddl entries. */
    String kept(String relation, String versionColumn) {
        return crossesHorizon() ? """
                  %1$s and (%2$s.%3$s > %4$s or %2$s.%3$s > coalesce(
                    (select h.version from tidemark.database_horizon h where h.table_id = %2$s.table_id), 0))""".formatted(granted, relation, versionColumn, purgedUntil) : granted;
    }

    String entries() {
        return kept("log", "version");
    }
}
