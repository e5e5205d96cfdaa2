package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.catalog.TrackedSchemas.Wish;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Database;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Starts and stops the tracking of a whole schema. A call that fails half-way can be repeated. */
@Singleton
public class SchemaTracking {
    @Schema(requiredProperties = {"schema", "options", "tables", "skipped", "leftOut"})
    public record TrackedSchemaInfo(
            String schema,
            TrackingOptions options,

            @Schema(description = "The schema's tracked tables")
            List<TableName> tables,

            @Schema(description = "Its other tables") List<SkippedTable> skipped,

            @Schema(description = "The columns of its tracked tables whose values are not captured")
            List<LeftOutOfTable> leftOut) {}

    @Schema(requiredProperties = {"table", "column", "reason"})
    public record LeftOutOfTable(TableName table, String column, Omission reason) {}

    @Schema(requiredProperties = {"table", "reason"})
    public record SkippedTable(TableName table, String reason) {}

    private final Database database;
    private final Sealer sealer;
    private final Upkeep upkeep;
    private final TableTracking tables;
    private final AdminEvents adminEvents;

    SchemaTracking(Database database, Sealer sealer, Upkeep upkeep, TableTracking tables, AdminEvents adminEvents) {
        this.database = database;
        this.sealer = sealer;
        this.upkeep = upkeep;
        this.tables = tables;
        this.adminEvents = adminEvents;
    }

    /** What a PUT will do. It stops the tables that the schema has tracked so far and now skips. */
    private record Plan(OptionsPatch patch, TrackingOptions options, List<Table> changed, List<Table> stopping) {}

    public TrackedSchemaInfo track(Caller caller, String schema, OptionsPatch asked) {
        Catalog before = sealer.awaitFresh().catalog();
        Plan plan = database.catalogTransaction(connection -> {
            Plan checked = plan(connection, before, schema, TrackedSchemas.lock(connection, schema), asked);
            TrackedSchemas.setOptions(connection, schema, checked.options());
            AdminNotices.send(
                    connection, 0, Notice.Kind.SCHEMA_OPTIONS, Map.of("schema", schema, "options", checked.options()));
            announce(connection, caller, "schema.track", schema, checked.patch());
            return checked;
        });
        tables.untrack(caller, plan.stopping(), false, true);
        upkeep.addEventTriggers();
        Catalog catalog = sealer.awaitFresh().catalog();
        for (Candidate candidate : database.autoCommit(connection -> toStart(connection, catalog, schema, plan))) {
            tables.track(caller, catalog, candidate, OptionsPatch.NONE, true);
        }
        // This comes last, so that a repeat after a lock timeout still counts as the first call.
        database.catalogTransaction(connection -> {
            TrackedSchemas.setWanted(connection, schema, true);
            CatalogStore.announceChange(connection);
            return schema;
        });
        return describe(sealer.awaitFresh().catalog(), schema, plan.options());
    }

    /** The catalog as {@link #track} would leave the tables' options, with the same checks and no effect. */
    Catalog preview(String schema, OptionsPatch asked) {
        Catalog catalog = sealer.awaitFresh().catalog();
        return database.catalogTransaction(connection -> {
            Wish wish = TrackedSchemas.find(connection, schema).orElse(Wish.NONE);
            return catalog.with(plan(connection, catalog, schema, wish, asked).changed());
        });
    }

    private Plan plan(Connection connection, Catalog catalog, String schema, Wish wish, OptionsPatch asked)
            throws SQLException {
        List<Candidate> candidates = Candidate.tables(connection, schema);
        OptionsPatch patch = OptionsCheck.forSchema(
                asked,
                wish.options(),
                Identifier.display(schema),
                candidates.stream().map(candidate -> candidate.name().name()).toList(),
                columnsOf(connection, schema));
        TrackingOptions options = patch.applyTo(wish.options());
        var changed = new ArrayList<Table>();
        for (Table table : tablesOf(catalog, schema)) {
            TableOptions next = table.options().withSchema(options);
            tables.checkOptions(connection, table, next);
            changed.add(table.with(table.shape(), next));
        }
        var stopping = new ArrayList<Table>();
        for (Candidate candidate : candidates) {
            Table table = candidate.in(catalog).orElse(null);
            if (table != null && table.isLive() && table.viaSchema() && skips(connection, candidate, table, options)) {
                stopping.add(table);
            }
        }
        tables.checkUntrack(connection, stopping);
        return new Plan(patch, options, changed, stopping);
    }

    /** An admin's stop of one table lasts while the schema is tracked. */
    private static List<Candidate> toStart(Connection connection, Catalog catalog, String schema, Plan plan)
            throws SQLException {
        boolean wasTracked = catalog.schemas().containsKey(schema);
        var starting = new ArrayList<Candidate>();
        for (Candidate candidate : Candidate.tables(connection, schema)) {
            Table table = candidate.in(catalog).orElse(null);
            if (candidate.obstacle() == null
                    && (table == null
                            ? candidate
                                    .skipReason(connection, plan.options(), wasTracked)
                                    .isEmpty()
                            : table.status() == TableStatus.UNTRACKED
                                    && (table.viaSchema() || !wasTracked)
                                    && !skips(connection, candidate, table, plan.options()))) {
                starting.add(candidate);
            }
        }
        return starting;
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

    List<TrackedSchemaInfo> list() {
        Catalog catalog = sealer.awaitFresh().catalog();
        return catalog.schemas().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(schema -> describe(catalog, schema.getKey(), schema.getValue()))
                .toList();
    }

    void untrack(Caller caller, String schema, boolean purge) {
        Catalog catalog = sealer.awaitFresh().catalog();
        if (!catalog.schemas().containsKey(schema) && tablesOf(catalog, schema).isEmpty()) {
            throw new ApiException(
                    ErrorCode.NOT_FOUND,
                    "Nothing in the schema " + Identifier.display(schema) + " is tracked.",
                    "GET /v1/schemas lists the tracked schemas.");
        }
        if (purge) {
            TableTracking.checkPurge(catalog, tablesOf(catalog, schema));
        }
        database.catalogTransaction(connection -> {
            tables.checkUntrack(connection, tablesOf(catalog, schema));
            TrackedSchemas.setWanted(connection, schema, false);
            return announce(connection, caller, "schema.untrack", schema, OptionsPatch.NONE);
        });
        tables.untrack(caller, tablesOf(sealer.awaitFresh().catalog(), schema), purge, true);
    }

    private TrackedSchemaInfo describe(Catalog catalog, String schema, TrackingOptions options) {
        return database.autoCommit(connection -> {
            var tracked = new ArrayList<TableName>();
            var skipped = new ArrayList<SkippedTable>();
            var leftOut = new ArrayList<LeftOutOfTable>();
            for (Candidate candidate : Candidate.tables(connection, schema)) {
                Table table = candidate.in(catalog).filter(Table::isLive).orElse(null);
                String obstacle = candidate.obstacle();
                if (table != null) {
                    tracked.add(candidate.name());
                    new OptionsView(table.shape(), table.options())
                            .leftOut()
                            .forEach(out -> leftOut.add(new LeftOutOfTable(table.name(), out.column(), out.reason())));
                } else if (obstacle != null) {
                    skipped.add(new SkippedTable(candidate.name(), obstacle));
                } else {
                    skipped.add(new SkippedTable(
                            candidate.name(),
                            candidate
                                    .skipReason(connection, options, candidate.knownId() == null)
                                    .orElse("Not tracked. PUT /v1/tables/{table} tracks it.")));
                }
            }
            return new TrackedSchemaInfo(Identifier.display(schema), options, tracked, skipped, leftOut);
        });
    }

    private String announce(Connection connection, Caller caller, String action, String schema, OptionsPatch options)
            throws SQLException {
        adminEvents.record(connection, caller, action, Identifier.display(schema), options);
        CatalogStore.announceChange(connection);
        return schema;
    }

    private static List<Table> tablesOf(Catalog catalog, String schema) {
        return catalog.tables().stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
    }

    /** Refuses a schema that cannot be tracked. */
    private static List<String> columnsOf(Connection connection, String schema) throws SQLException {
        if (schema.equals("tidemark") || schema.equals("information_schema") || schema.startsWith("pg_")) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    schema + " belongs to PostgreSQL or to Tidemark itself.",
                    "Track another schema.");
        }
        long namespace = Sql.first(
                        connection,
                        "select oid::int8 from pg_catalog.pg_namespace where nspname = ?::name",
                        row -> row.getLong(1),
                        schema)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.NOT_FOUND,
                        "There is no schema " + Identifier.display(schema) + ".",
                        "Quote a name that has capitals, as in SQL."));
        return Sql.list(connection, """
                select distinct attname from pg_catalog.pg_attribute join pg_catalog.pg_class c on c.oid = attrelid
                 where relnamespace = ?::oid and relkind in ('r', 'p') and attnum > 0 and not attisdropped order by 1
                """, row -> row.getString(1), namespace);
    }
}
