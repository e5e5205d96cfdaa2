package dev.tidemark.audit.count;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Coverage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;

/** An SQL condition for the log entries or tallies that a caller may count: in scope, granted, and not purged. */
final class Visible {
    private final String sql;

    private Visible(String sql) {
        this.sql = sql;
    }

    static Visible to(Connection connection, Coverage coverage) throws SQLException {
        var tableIds = coverage.tableIds();
        if (tableIds == null) {
            return new Visible("true");
        }
        // Grants are by name, and a table may have had other names. Shapes tell both the table and its name.
        var shapes = Sql.list(
                connection,
                "select id, body ->> 'schema', body ->> 'name' from tidemark.shape where table_id = any (?)",
                row -> Map.entry(row.getInt(1), new TableName(row.getString(2), row.getString(3))),
                (Object) tableIds.toArray(Integer[]::new));
        return new Visible(shapes.stream()
                .filter(shape -> coverage.caller().mayRead(shape.getValue()))
                .map(shape -> shape.getKey().toString())
                .collect(Collectors.joining(",", "shape_id = any ('{", "}'::integer[])")));
    }

    /** Holds only numbers of our own, and names no column but {@code shape_id}. */
    String sql() {
        return sql;
    }
}
