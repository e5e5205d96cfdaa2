package dev.tidemark.tracking;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.schema.PlannedTables;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedTable;
import dev.tidemark.catalog.TrackingChange;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.log.archive.store.ArchiveConfig;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.retention.Cleanup;
import dev.tidemark.retention.Holds;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Starts, changes and stops the tracking of one table. Each call locks one table, in a transaction of its own. */
@Singleton
class TableTracking {
    private final Database database;
    private final Sealer sealer;
    private final Upkeep upkeep;
    private final TableLocks locks;
    private final AdminEvents adminEvents;
    private final Event<TrackingChange> trackingChanges;
    private final Cleanup cleanup;
    private final ArchiveConfig archive;

    TableTracking(
            Database database,
            Sealer sealer,
            Upkeep upkeep,
            TableLocks locks,
            AdminEvents adminEvents,
            Event<TrackingChange> trackingChanges,
            Cleanup cleanup,
            ArchiveConfig archive) {
        this.database = database;
        this.sealer = sealer;
        this.upkeep = upkeep;
        this.locks = locks;
        this.adminEvents = adminEvents;
        this.trackingChanges = trackingChanges;
        this.cleanup = cleanup;
        this.archive = archive;
    }

    void track(Caller caller, TableName name, OptionsPatch patch) {
        archive.requireFor(patch.given().archiveAfter());
        // What was written under the old options is sealed under them.
        Catalog catalog = sealer.awaitFresh().catalog();
        Optional<Table> gone = goneTable(catalog, name, patch);
        if (gone.isPresent()) {
            database.catalogTransaction(connection -> changeOptions(connection, caller, gone.get(), patch));
            return;
        }
        Candidate candidate = trackable(name);
        upkeep.addEventTriggers();
        track(caller, catalog, candidate, patch, false);
    }

    /** The catalog as {@link #track} would leave a table's options, with the same checks and no effect. */
    Catalog preview(TableName name, OptionsPatch patch) {
        archive.requireFor(patch.given().archiveAfter());
        Catalog catalog = sealer.awaitFresh().catalog();
        Optional<Table> gone = goneTable(catalog, name, patch);
        if (gone.isPresent()) {
            var options = gone.get().options().patched(patch, catalog.schemas().containsKey(name.schema()));
            return catalog.with(List.of(gone.get().with(gone.get().shape(), options)));
        }
        Candidate candidate = trackable(name);
        return database.catalogTransaction(connection -> {
            Optional<Table> known = candidate.in(catalog);
            var options = check(connection, catalog, candidate, patch).optionsOfItsColumns();
            return catalog.with(known.map(table -> table.with(table.shape(), options)).stream()
                    .toList());
        });
    }

    /** With {@code bySchema}, only its schema was asked for. */
    void track(Caller caller, Catalog catalog, Candidate candidate, OptionsPatch asked, boolean bySchema) {
        boolean withSchema =
                bySchema && !catalog.schemas().containsKey(candidate.name().schema());
        locks.onRelation(
                candidate.relation(),
                () -> database.catalogTransaction(connection -> {
                    Optional<TrackedTable> known = lock(connection, caller, candidate.relation());
                    OptionsPatch patch = bySchema
                            ? asked
                            : check(connection, catalog, candidate, asked).patch();
                    TrackedTable table = store(connection, caller, known, candidate, patch, withSchema);
                    table.viaSchema = bySchema;
                    return table;
                }));
    }

    /** Keeps other admins out, and writers too unless the table is tracked already. */
    static Optional<TrackedTable> lock(Connection connection, Caller caller, long relation) throws SQLException {
        begin(connection, caller);
        Optional<TrackedTable> known = lockKnown(connection, relation);
        if (known.filter(table -> table.wanted).isPresent()) {
            return known;
        }
        TriggerStore.lock(connection, relation);
        return lockKnown(connection, relation);
    }

    /**
     * Starts a table that {@link #lock} has locked, or changes its options.
     *
     * @param withSchema its schema starts now too
     */
    TrackedTable store(
            Connection connection,
            Caller caller,
            Optional<TrackedTable> known,
            Candidate candidate,
            OptionsPatch patch,
            boolean withSchema)
            throws SQLException {
        Map<String, Object> details =
                withSchema ? Map.of("options", patch, "schema", candidate.name().schema()) : Map.of("options", patch);
        PlannedTables.allow(connection, candidate.name());
        TrackedTable table;
        if (known.filter(wish -> wish.wanted).isPresent()) {
            table = known.get();
            AdminNotices.send(connection, table.id, Notice.Kind.OPTIONS, details);
        } else {
            table = start(connection, known, candidate.relation(), StoredJson.write(details));
        }
        announce(connection, caller, candidate.name(), patch);
        return table;
    }

    /** For a table that is gone. */
    TableName changeOptions(Connection connection, Caller caller, Table table, OptionsPatch patch) throws SQLException {
        AdminNotices.send(connection, table.id(), Notice.Kind.OPTIONS, Map.of("options", patch));
        return announce(connection, caller, table.name(), patch);
    }

    /** A new table that would be picked up in a moment starts as it would then, with its rows. */
    private static TrackedTable start(
            Connection connection, Optional<TrackedTable> known, long relation, String details) throws SQLException {
        Optional<TrackedTable> adopted = Sql.first(
                        connection,
                        "select tidemark.adopt_late(?::oid, ?::jsonb)",
                        row -> row.getObject(1, Integer.class),
                        relation,
                        details)
                .flatMap(TableTracking::lockWish);
        if (adopted.isPresent()) {
            return adopted.get();
        }
        TrackedTable table = known.orElseGet(TrackedTable::new);
        table.wanted = true;
        table.persistAndFlush();
        Sql.update(connection, "select tidemark.start_capture(?, ?::oid, ?::jsonb)", table.id, relation, details);
        return table;
    }

    private TablePlan check(Connection connection, Catalog catalog, Candidate candidate, OptionsPatch asked)
            throws SQLException {
        boolean schemaIsTracked = catalog.schemas().containsKey(candidate.name().schema());
        var plan = TablePlan.of(
                connection, candidate, candidate.optionsIn(catalog), schemaIsTracked, asked, OptionsCheck.OF_A_PUT);
        candidate.in(catalog).ifPresent(table -> checkOptions(connection, catalog, table, plan.optionsOfItsColumns()));
        return plan;
    }

    /** Lets whatever depends on the table object to its next options. */
    void checkOptions(Connection connection, Catalog catalog, Table table, TableOptions options) {
        trackingChanges.fire(new TrackingChange(connection, catalog, table, options));
    }

    /** A dropped table's history can still be given a retention, or be held and released. */
    private Optional<Table> goneTable(Catalog catalog, TableName name, OptionsPatch patch) {
        return catalog.find(name)
                .filter(table -> !table.isLive() && patch.onlyConcernsHistory())
                .filter(table -> database.autoCommit(connection -> Candidate.named(connection, name))
                        .isEmpty());
    }

    private Candidate trackable(TableName name) {
        return database.autoCommit(connection -> Candidate.named(connection, name))
                .orElseThrow(() -> new ApiException(
                        ErrorCode.NOT_FOUND,
                        "There is no table " + name + ".",
                        "GET /v1/tables?tracked=false lists the tables. Quote a name that has capitals, as in SQL."))
                .requireTrackable();
    }

    private TableName announce(Connection connection, Caller caller, TableName name, OptionsPatch patch)
            throws SQLException {
        adminEvents.record(connection, caller, "table.track", name.toString(), patch);
        CatalogStore.announceChange(connection);
        return name;
    }

    /** With {@code bySchema}, their schema may resume them. */
    void untrack(Caller caller, List<Table> tables, boolean purge, boolean bySchema) {
        Catalog catalog = sealer.awaitFresh().catalog();
        if (purge) {
            checkPurge(catalog, tables);
        }
        for (Table table : tables) {
            if (table.status() != TableStatus.UNTRACKED) {
                locks.onTable(
                        table.id(),
                        () -> database.catalogTransaction(
                                connection -> untrack(connection, catalog, caller, table, bySchema)));
            }
        }
        Head head = sealer.awaitFresh();
        if (purge) {
            cleanup.purge(caller, withDroppedPredecessors(head.catalog(), tables));
        }
    }

    /** A purge that a hold refuses must not have stopped tracking on the way. */
    static void checkPurge(Catalog catalog, List<Table> tables) {
        Holds.requireNone(catalog, withDroppedPredecessors(catalog, tables));
    }

    private static List<Table> withDroppedPredecessors(Catalog catalog, List<Table> tables) {
        var ids = tables.stream().map(Table::id).collect(Collectors.toSet());
        return catalog.tables().stream()
                .filter(table -> ids.contains(table.id())
                        || ids.contains(catalog.heirOf(table).id()))
                .toList();
    }

    /** Lets whatever depends on these tables object before the first of them is touched. */
    void checkUntrack(Connection connection, Catalog catalog, List<Table> tables) {
        tables.forEach(table -> trackingChanges.fire(new TrackingChange(connection, catalog, table, null)));
    }

    boolean untrack(Connection connection, Catalog catalog, Caller caller, Table table, boolean bySchema)
            throws SQLException {
        begin(connection, caller);
        Optional<TrackedTable> wish = lockWish(table.id()).filter(tracked -> tracked.wanted);
        if (wish.isPresent()) {
            checkUntrack(connection, catalog, List.of(table));
            wish.get().wanted = false;
            wish.get().viaSchema = bySchema;
            Sql.update(connection, "select tidemark.detach_triggers(?, '{}')", table.id());
            AdminNotices.send(connection, table.id(), Notice.Kind.UNTRACK, Map.of());
            adminEvents.record(connection, caller, "table.untrack", table.name().toString(), null);
            CatalogStore.announceChange(connection);
        }
        return wish.isPresent();
    }

    static void begin(Connection connection, Caller caller) throws SQLException {
        TriggerStore.limitLockWaits(connection);
        Sql.update(connection, "select set_config('tidemark.actor', ?, true)", caller.name());
    }

    private static Optional<TrackedTable> lockKnown(Connection connection, long relation) throws SQLException {
        return Sql.first(
                        connection,
                        "select tidemark.known_id(?::oid)",
                        row -> row.getObject(1, Integer.class),
                        relation)
                .flatMap(TableTracking::lockWish);
    }

    private static Optional<TrackedTable> lockWish(int tableId) {
        return TrackedTable.findByIdOptional(tableId, LockModeType.PESSIMISTIC_WRITE);
    }
}
