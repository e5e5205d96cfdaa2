package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.catalog.TrackedSchemas.Wish;
import dev.tidemark.db.Database;
import dev.tidemark.db.Identifier;
import dev.tidemark.log.archive.store.ArchiveConfig;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.tracking.SchemaDirectory.TrackedSchemaInfo;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Starts and stops the tracking of a whole schema. A call that fails half-way can be repeated. */
@Singleton
public class SchemaTracking {
    private final Database database;
    private final Sealer sealer;
    private final Upkeep upkeep;
    private final TableTracking tables;
    private final SchemaDirectory directory;
    private final AdminEvents adminEvents;
    private final ArchiveConfig archive;

    SchemaTracking(
            Database database,
            Sealer sealer,
            Upkeep upkeep,
            TableTracking tables,
            SchemaDirectory directory,
            AdminEvents adminEvents,
            ArchiveConfig archive) {
        this.database = database;
        this.sealer = sealer;
        this.upkeep = upkeep;
        this.tables = tables;
        this.directory = directory;
        this.adminEvents = adminEvents;
        this.archive = archive;
    }

    public TrackedSchemaInfo track(Caller caller, String schema, OptionsPatch asked) {
        Catalog before = sealer.awaitFresh().catalog();
        SchemaPlan plan = database.catalogTransaction(connection -> {
            SchemaPlan checked = plan(connection, before, schema, TrackedSchemas.lock(connection, schema), asked);
            store(connection, caller, checked);
            return checked;
        });
        tables.untrack(caller, plan.stopping(), false, true);
        upkeep.addEventTriggers();
        Catalog catalog = sealer.awaitFresh().catalog();
        for (Candidate candidate : database.autoCommit(connection -> plan.toStart(connection, catalog))) {
            tables.track(caller, catalog, candidate, OptionsPatch.NONE, true);
        }
        // This comes last, so that a repeat after a lock timeout still counts as the first call.
        database.catalogTransaction(connection -> {
            TrackedSchemas.setWanted(connection, schema, true);
            CatalogStore.announceChange(connection);
            return schema;
        });
        return directory.describe(sealer.awaitFresh().catalog(), schema, plan.options());
    }

    /** The catalog as {@link #track} would leave the tables' options, with the same checks and no effect. */
    Catalog preview(String schema, OptionsPatch asked) {
        Catalog catalog = sealer.awaitFresh().catalog();
        return database.catalogTransaction(connection -> {
            Wish wish = TrackedSchemas.find(connection, schema).orElse(Wish.NONE);
            return catalog.with(plan(connection, catalog, schema, wish, asked).changed());
        });
    }

    void untrack(Caller caller, String schema, boolean purge) {
        Catalog catalog = sealer.awaitFresh().catalog();
        if (!catalog.schemas().containsKey(schema)
                && SchemaPlan.tablesOf(catalog, schema).isEmpty()) {
            throw new ApiException(
                    ErrorCode.NOT_FOUND,
                    "Nothing in the schema " + Identifier.display(schema) + " is tracked.",
                    "GET /v1/schemas lists the tracked schemas.");
        }
        if (purge) {
            TableTracking.checkPurge(catalog, SchemaPlan.tablesOf(catalog, schema));
        }
        database.catalogTransaction(connection -> {
            tables.checkUntrack(connection, catalog, SchemaPlan.tablesOf(catalog, schema));
            return stop(connection, caller, schema);
        });
        tables.untrack(caller, SchemaPlan.tablesOf(sealer.awaitFresh().catalog(), schema), purge, true);
    }

    /** Stores the schema's options and hands them to its tables. It starts and stops none of them. */
    void store(Connection connection, Caller caller, SchemaPlan plan) throws SQLException {
        TrackedSchemas.setOptions(connection, plan.schema(), plan.options());
        AdminNotices.send(
                connection, 0, Notice.Kind.SCHEMA_OPTIONS, Map.of("schema", plan.schema(), "options", plan.patch()));
        announce(connection, caller, "schema.track", plan.schema(), plan.patch());
    }

    /** It stops none of the schema's tables. */
    String stop(Connection connection, Caller caller, String schema) throws SQLException {
        TrackedSchemas.setWanted(connection, schema, false);
        return announce(connection, caller, "schema.untrack", schema, OptionsPatch.NONE);
    }

    /** Lets whatever depends on the tables object. */
    private SchemaPlan plan(Connection connection, Catalog catalog, String schema, Wish wish, OptionsPatch asked)
            throws SQLException {
        archive.requireFor(asked.given().archiveAfter());
        if (!SchemaPlan.exists(connection, schema)) {
            throw new ApiException(
                    ErrorCode.NOT_FOUND,
                    "There is no schema " + Identifier.display(schema) + ".",
                    "Quote a name that has capitals, as in SQL.");
        }
        var plan = SchemaPlan.of(connection, catalog, schema, wish, asked, OptionsCheck.OF_A_PUT);
        plan.changed().forEach(table -> tables.checkOptions(connection, catalog, table, table.options()));
        tables.checkUntrack(connection, catalog, plan.stopping());
        return plan;
    }

    private String announce(Connection connection, Caller caller, String action, String schema, OptionsPatch options)
            throws SQLException {
        adminEvents.record(connection, caller, action, Identifier.display(schema), options);
        CatalogStore.announceChange(connection);
        return schema;
    }
}
