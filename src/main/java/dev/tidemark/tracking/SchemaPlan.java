package dev.tidemark.tracking;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchemas.Wish;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a PUT of a schema does to each of its tables.
 *
 * @param options the schema's, once the patch is applied
 * @param changed its known tables as they will be
 * @param stopping the tables that it has tracked so far and now skips
 */
record SchemaPlan(
        String schema, OptionsPatch patch, TrackingOptions options, List<Table> changed, List<Table> stopping) {
    static SchemaPlan of(
            Connection connection, Catalog catalog, String schema, Wish wish, OptionsPatch asked, OptionsCheck check)
            throws SQLException {
        OptionsCheck.requireUsersSchema(schema);
        List<Candidate> candidates = Candidate.tables(connection, schema);
        OptionsPatch patch = check.forSchema(
                asked,
                wish.options(),
                Identifier.display(schema),
                candidates.stream().map(candidate -> candidate.name().name()).toList(),
                columnsOf(connection, schema));
        TrackingOptions options = patch.applyTo(wish.options());
        var changed = tablesOf(catalog, schema).stream()
                .map(table -> table.with(table.shape(), table.options().withSchemaPatched(patch, options)))
                .toList();
        var stopping = new ArrayList<Table>();
        for (Candidate candidate : candidates) {
            Table table = candidate.in(catalog).orElse(null);
            if (table != null && table.isLive() && table.viaSchema() && skips(connection, candidate, table, options)) {
                stopping.add(table);
            }
        }
        return new SchemaPlan(schema, patch, options, changed, stopping);
    }

    List<Candidate> toStart(Connection connection, Catalog catalog) throws SQLException {
        var starting = new ArrayList<Candidate>();
        for (Candidate candidate : Candidate.tables(connection, schema)) {
            if (candidate.obstacle() == null && starts(connection, catalog, candidate)) {
                starting.add(candidate);
            }
        }
        return starting;
    }

    private boolean starts(Connection connection, Catalog catalog, Candidate candidate) throws SQLException {
        boolean wasTracked = catalog.schemas().containsKey(schema);
        Table table = candidate.in(catalog).orElse(null);
        if (table == null) {
            return candidate.skipReason(connection, options, wasTracked).isEmpty();
        }
        // An admin's stop of one table lasts while the schema is tracked.
        boolean mayResume = table.status() == TableStatus.UNTRACKED && (table.viaSchema() || !wasTracked);
        return mayResume && !skips(connection, candidate, table, options);
    }

    /** For a table that has options already, which may keep its secret key. */
    private static boolean skips(Connection connection, Candidate candidate, Table table, TrackingOptions options)
            throws SQLException {
        TableOptions next = table.options().withSchema(options);
        var kept = table.shape().columns().stream()
                .map(Column::name)
                .filter(column ->
                        next.own().key() != null || !next.omission(column, true).equals(Optional.of(Omission.SECRET)))
                .toList();
        return candidate
                .skipReason(connection, options.withColumns(null, null, kept), false)
                .isPresent();
    }

    static List<Table> tablesOf(Catalog catalog, String schema) {
        return catalog.tables().stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
    }

    static boolean exists(Connection connection, String schema) throws SQLException {
        return Sql.one(
                connection,
                "select exists (select from pg_catalog.pg_namespace where nspname = ?::name)",
                row -> row.getBoolean(1),
                schema);
    }

    static List<String> columnsOf(Connection connection, String schema) throws SQLException {
        return Sql.list(connection, """
                select distinct attname from pg_catalog.pg_attribute
                  join pg_catalog.pg_class c on c.oid = attrelid join pg_catalog.pg_namespace n on n.oid = relnamespace
                 where nspname = ?::name and relkind in ('r', 'p') and attnum > 0 and not attisdropped order by 1
                """, row -> row.getString(1), schema);
    }
}
