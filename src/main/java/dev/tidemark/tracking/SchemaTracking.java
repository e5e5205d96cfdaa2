package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchema;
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
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Starts and stops the tracking of a whole schema. A call that fails half-way can be repeated. */
@Singleton
public class SchemaTracking {
    @Schema(requiredProperties = {"schema", "options", "tables", "skipped"})
    public record TrackedSchemaInfo(
            String schema,
            TrackingOptions options,

            @Schema(description = "The schema's tracked tables")
            List<TableName> tables,

            @Schema(description = "Its other tables") List<SkippedTable> skipped) {}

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

    public TrackedSchemaInfo track(Caller caller, String schema, OptionsPatch patch) {
        var asked =
                patch.applyTo(sealer.awaitFresh().catalog().schemas().getOrDefault(schema, TrackingOptions.DEFAULTS));
        var options = database.autoCommit(connection -> check(connection, schema, asked));
        upkeep.addEventTriggers();
        Catalog catalog = sealer.awaitFresh().catalog();
        boolean wasTracked = catalog.schemas().containsKey(schema);
        // The tables come first, so that a repeat after a lock timeout still counts as the first call.
        for (Candidate candidate : database.autoCommit(connection -> Candidate.tables(connection, schema))) {
            boolean leaveAlone = catalog.find(candidate.name())
                    .filter(table -> table.status() == TableStatus.UNTRACKED
                            ? wasTracked
                            : !table.viaSchema() || table.options().equals(options))
                    .isPresent();
            if (candidate.obstacle() == null && !leaveAlone) {
                var own = catalog.find(candidate.name())
                        .map(table ->
                                keepRenamedExclusions(options, catalog.schemas().get(schema), table))
                        .orElse(options);
                tables.track(caller, catalog, candidate, own, true);
            }
        }
        database.catalogTransaction(connection -> {
            var wish = TrackedSchema.<TrackedSchema>findByIdOptional(schema).orElseGet(TrackedSchema::new);
            wish.name = schema;
            wish.options = StoredJson.write(options);
            wish.persistAndFlush();
            return announce(connection, caller, "schema.track", schema, options);
        });
        return describe(sealer.awaitFresh().catalog(), schema, options);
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
        database.catalogTransaction(connection -> {
            tables.checkUntrack(connection, tablesOf(catalog, schema));
            TrackedSchema.deleteById(schema);
            return announce(connection, caller, "schema.untrack", schema, TrackingOptions.DEFAULTS);
        });
        tables.untrack(caller, tablesOf(sealer.awaitFresh().catalog(), schema), purge);
    }

    private TrackedSchemaInfo describe(Catalog catalog, String schema, TrackingOptions options) {
        var tracked = new ArrayList<TableName>();
        var skipped = new ArrayList<SkippedTable>();
        for (Candidate candidate : database.autoCommit(connection -> Candidate.tables(connection, schema))) {
            String obstacle = candidate.obstacle();
            if (catalog.find(candidate.name()).filter(Table::isLive).isPresent()) {
                tracked.add(candidate.name());
            } else {
                skipped.add(new SkippedTable(
                        candidate.name(),
                        obstacle != null ? obstacle : "Not tracked. PUT /v1/tables/{table} tracks it."));
            }
        }
        return new TrackedSchemaInfo(Identifier.display(schema), options, tracked, skipped);
    }

    private String announce(Connection connection, Caller caller, String action, String schema, TrackingOptions options)
            throws SQLException {
        adminEvents.record(connection, caller, action, Identifier.display(schema), options);
        CatalogStore.announceChange(connection);
        return schema;
    }

    /** A schema's list has the old name of a column that one table renamed, so sending it again must not reveal that. */
    private static TrackingOptions keepRenamedExclusions(
            TrackingOptions asked, @Nullable TrackingOptions before, Table table) {
        List<String> listed = asked.excludeColumns();
        if (listed == null || listed.isEmpty() || before == null || before.excludeColumns() == null) {
            return asked;
        }
        var renamed = table.shape().columns().stream()
                .filter(column -> !column.captured())
                .map(Column::name)
                .filter(name -> before.exclusionsLike(name).findAny().isEmpty());
        var excluded = Stream.concat(listed.stream(), renamed).distinct().toList();
        return new TrackingOptions(asked.capture(), excluded, null, null, asked.retention(), asked.hold());
    }

    private static List<Table> tablesOf(Catalog catalog, String schema) {
        return catalog.tables().stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
    }

    private static TrackingOptions check(Connection connection, String schema, TrackingOptions asked)
            throws SQLException {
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
        var columns = Sql.list(connection, """
                select distinct attname from pg_catalog.pg_attribute join pg_catalog.pg_class c on c.oid = attrelid
                 where relnamespace = ?::oid and relkind in ('r', 'p') and attnum > 0 and not attisdropped order by 1
                """, row -> row.getString(1), namespace);
        return OptionsCheck.forSchema(asked, Identifier.display(schema), columns);
    }
}
