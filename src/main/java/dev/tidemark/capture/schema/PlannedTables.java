package dev.tidemark.capture.schema;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What configuration documents ask of tables in advance. The sealer takes a plan just where a table gets the name, so the
 * options cover its first row. An empty plan keeps the table untracked.
 */
public final class PlannedTables {
    private PlannedTables() {}

    public static Map<TableName, Optional<TrackingOptions>> all(Connection connection) throws SQLException {
        return Sql.map(
                connection,
                "select * from tidemark.planned_table",
                row -> new TableName(row.getString("schema_name"), row.getString("table_name")),
                row -> Optional.ofNullable(row.getString("options")).map(PlannedTables::read));
    }

    public static void put(Connection connection, TableName name, @Nullable TrackingOptions options)
            throws SQLException {
        Sql.update(connection, """
                insert into tidemark.planned_table values (?::name, ?::name, ?::jsonb)
                on conflict (schema_name, table_name) do update set options = excluded.options""", name.schema(), name.name(), options == null ? null : StoredJson.write(options));
    }

    /** Removes the plan, and returns its options if it had any. */
    public static Optional<TrackingOptions> take(Connection connection, TableName name) throws SQLException {
        return Sql.first(
                        connection,
                        "delete from tidemark.planned_table where schema_name = ?::name and table_name = ?::name returning options",
                        row -> row.getString(1),
                        name.schema(),
                        name.name())
                .map(PlannedTables::read);
    }

    /** For a table that is tracked after all. Left in place, the empty plan would keep its next copy untracked. */
    public static void allow(Connection connection, TableName name) throws SQLException {
        Sql.update(
                connection,
                "delete from tidemark.planned_table where schema_name = ?::name and table_name = ?::name and options is null",
                name.schema(),
                name.name());
    }

    private static TrackingOptions read(String json) {
        return StoredJson.read(json, TrackingOptions.class);
    }
}
