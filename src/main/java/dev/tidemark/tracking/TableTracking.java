package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionStore;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedTable;
import dev.tidemark.catalog.TrackingChange;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.log.PurgeRequest;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts, changes and stops the tracking of one table. Each call locks one table, in a transaction of its own. */
@Singleton
class TableTracking {
    private final Database database;
    private final Sealer sealer;
    private final Upkeep upkeep;
    private final TableLocks locks;
    private final AdminEvents adminEvents;
    private final Event<TrackingChange> trackingChanges;
    private final Event<PurgeRequest> purges;

    TableTracking(
            Database database,
            Sealer sealer,
            Upkeep upkeep,
            TableLocks locks,
            AdminEvents adminEvents,
            Event<TrackingChange> trackingChanges,
            Event<PurgeRequest> purges) {
        this.database = database;
        this.sealer = sealer;
        this.upkeep = upkeep;
        this.locks = locks;
        this.adminEvents = adminEvents;
        this.trackingChanges = trackingChanges;
        this.purges = purges;
    }

    void track(Caller caller, TableName name, OptionsPatch patch) {
        Candidate candidate = database.autoCommit(connection -> Candidate.named(connection, name))
                .orElseThrow(() -> new ApiException(
                        ErrorCode.NOT_FOUND,
                        "There is no table " + name + ".",
                        "GET /v1/tables?tracked=false lists the tables. Quote a name that has capitals, as in SQL."));
        String obstacle = candidate.obstacle();
        if (obstacle != null) {
            throw new ApiException(
                    candidate.refusal() != null ? ErrorCode.INVALID_REQUEST : ErrorCode.CONFLICT, obstacle, "");
        }
        upkeep.addEventTriggers();
        // What was written under the old options is sealed under them.
        Catalog catalog = sealer.awaitFresh().catalog();
        var before = catalog.find(name).map(TableDirectory::currentOptions).orElse(TrackingOptions.DEFAULTS);
        track(caller, catalog, candidate, patch.applyTo(before), false);
    }

    void track(Caller caller, Catalog catalog, Candidate candidate, TrackingOptions asked, boolean viaSchema) {
        long relation = candidate.relation();
        locks.onRelation(
                relation,
                () -> database.catalogTransaction(connection -> {
                    begin(connection, caller);
                    Optional<TrackedTable> known = lockKnown(connection, relation);
                    if (known.filter(table -> table.wanted).isEmpty()) {
                        TriggerStore.lock(connection, relation);
                        known = lockKnown(connection, relation);
                    }
                    TrackedTable table = known.orElseGet(TrackedTable::new);
                    Definition definition = DefinitionStore.describe(connection, table.id, relation)
                            .orElseThrow(() ->
                                    new ApiException(ErrorCode.NOT_FOUND, candidate.name() + " was just dropped.", ""));
                    TrackingOptions options = viaSchema ? asked : OptionsCheck.forTable(asked, definition);
                    catalog.byId(table.id)
                            .ifPresent(was -> trackingChanges.fire(new TrackingChange(connection, was, options)));

                    boolean running = table.wanted;
                    table.options = StoredJson.write(options);
                    table.wanted = true;
                    table.viaSchema = viaSchema;
                    table.persistAndFlush();
                    if (running) {
                        note(connection, table.id, Notice.Kind.OPTIONS, Map.of("options", options));
                    } else {
                        Sql.update(connection, "select tidemark.start_capture(?, ?::oid, '{}')", table.id, relation);
                    }
                    adminEvents.record(
                            connection, caller, "table.track", candidate.name().toString(), options);
                    CatalogStore.announceChange(connection);
                    return table.id;
                }));
    }

    void untrack(Caller caller, List<Table> tables, boolean purge) {
        for (Table table : tables) {
            if (table.status() != TableStatus.UNTRACKED) {
                locks.onTable(
                        table.id(),
                        () -> database.catalogTransaction(connection -> untrack(connection, caller, table)));
            }
        }
        Head head = sealer.awaitFresh();
        if (purge) {
            tables.forEach(table -> purges.fire(new PurgeRequest(table.id(), head.version(), caller)));
        }
    }

    /** Lets whatever depends on these tables object before the first of them is touched. */
    void checkUntrack(Connection connection, List<Table> tables) {
        tables.forEach(table -> trackingChanges.fire(new TrackingChange(connection, table, null)));
    }

    private boolean untrack(Connection connection, Caller caller, Table table) throws SQLException {
        begin(connection, caller);
        Optional<TrackedTable> wish = lock(table.id()).filter(tracked -> tracked.wanted);
        if (wish.isPresent()) {
            checkUntrack(connection, List.of(table));
            wish.get().wanted = false;
            Sql.update(connection, "select tidemark.detach_triggers(?, '{}')", table.id());
            note(connection, table.id(), Notice.Kind.UNTRACK, Map.of());
            adminEvents.record(connection, caller, "table.untrack", table.name().toString(), null);
            CatalogStore.announceChange(connection);
        }
        return wish.isPresent();
    }

    private static void begin(Connection connection, Caller caller) throws SQLException {
        TriggerStore.limitLockWaits(connection);
        Sql.update(connection, "select set_config('tidemark.actor', ?, true)", caller.name());
    }

    private static Optional<TrackedTable> lockKnown(Connection connection, long relation) throws SQLException {
        return Sql.first(
                        connection,
                        "select tidemark.known_id(?::oid)",
                        row -> row.getObject(1, Integer.class),
                        relation)
                .flatMap(TableTracking::lock);
    }

    private static Optional<TrackedTable> lock(int tableId) {
        return TrackedTable.findByIdOptional(tableId, LockModeType.PESSIMISTIC_WRITE);
    }

    private static void note(Connection connection, int tableId, Notice.Kind kind, Object details) throws SQLException {
        Sql.update(connection, "select tidemark.note(?, ?, ?::jsonb)", tableId, kind.name(), StoredJson.write(details));
    }
}
