package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Coverage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Collectors;

/** An SQL condition for the log entries or tallies that a caller may count: in scope, granted, and not purged. */
public final class Visible {
    private record Named(int id, int tableId, TableName name) {
        /** A table that has left the scope's schema counts only under the names that it had there. */
        boolean isElsewhere(Coverage coverage) {
            var departure = coverage.departed().get(tableId);
            return departure != null && !departure.formerName().schema().equals(name.schema());
        }
    }

    private final String sql;

    private Visible(String sql) {
        this.sql = sql;
    }

    public static Visible to(Connection connection, Coverage coverage) throws SQLException {
        var tableIds = coverage.tableIdsAfter(Position.endOf(0));
        if (tableIds == null) {
            return new Visible("true");
        }
        // Grants are by name, and a table may have had other names. Shapes tell both the table and its name.
        var shapes = Sql.list(
                connection,
                "select id, table_id, body ->> 'schema', body ->> 'name' from tidemark.shape where table_id = any (?)",
                row -> new Named(row.getInt(1), row.getInt(2), new TableName(row.getString(3), row.getString(4))),
                (Object) tableIds.toArray(Integer[]::new));
        return new Visible(shapes.stream()
                .filter(shape -> coverage.caller().mayRead(shape.name()) && !shape.isElsewhere(coverage))
                .map(shape -> Integer.toString(shape.id()))
                .collect(Collectors.joining(",", "shape_id = any ('{", "}'::integer[])")));
    }

    /** Holds only numbers of our own, and names no column but {@code shape_id}. */
    String sql() {
        return sql;
    }
}
