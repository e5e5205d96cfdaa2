package dev.tidemark.tracking;

import dev.tidemark.capture.intake.LayoutStore;
import dev.tidemark.capture.seal.RoundRunner;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.Work;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ErrorCode;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Does the DDL that capture needs from time to time. It can wait for locks, so it is kept out of the sealer's rounds. */
@Singleton
class Upkeep {
    private static final Logger LOG = Logger.getLogger(Upkeep.class);
    private static final String INSUFFICIENT_PRIVILEGE = "42501";
    private static final int RUNS_BETWEEN_TIDYING = 60;

    private final Database database;
    private final Sealer sealer;
    private final RoundRunner rounds;
    private final TableLocks locks;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private long tidiedGeneration = -1;
    private long generationWithoutPlans = -1;
    private long runs;

    Upkeep(Database database, Sealer sealer, RoundRunner rounds, TableLocks locks, MeterRegistry meters) {
        this.locks = locks;
        this.database = database;
        this.sealer = sealer;
        this.rounds = rounds;
        Gauge.builder("tidemark.tables.unhealthy", this::unhealthyTables)
                .description("Tracked tables whose capture is interrupted or suspended")
                .register(meters);
    }

    /** Event triggers come with the first tracked table, so that an idle installation touches nothing else. */
    void addEventTriggers() {
        try {
            // Without the subquery, the function would run before the row is locked, and two calls would collide.
            database.transaction(connection -> Sql.update(connection, """
                    select tidemark.add_event_triggers()
                      from (select from tidemark.settings
                             where event_triggers and tidemark.watch_stamp() is null for update) locked"""));
        } catch (DatabaseException failure) {
            if (!failure.sqlState().equals(INSUFFICIENT_PRIVILEGE)) {
                throw failure;
            }
            if (reported.add("event triggers")) {
                LOG.info("This role may not create event triggers. Schema changes will be read from the catalogs.");
            }
        }
    }

    void restoreEventTriggers(@Observes @Priority(100) StartupEvent event) {
        if (database.autoCommit(connection -> Sql.one(
                connection,
                "select exists (select from tidemark.tracked_table where wanted)",
                row -> row.getBoolean(1)))) {
            addEventTriggers();
        }
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void run() {
        Catalog catalog = sealer.latest().map(Head::catalog).orElse(null);
        if (catalog == null) {
            return;
        }
        for (Table table : catalog.tables()) {
            // A table that is capturing has a problem while a new partition lacks its TRUNCATE trigger.
            if (table.isLive() && table.problem() != null) {
                attempt(
                        "repair the triggers of " + table.name(),
                        () -> locks.onTable(
                                table.id(), briefly(connection -> TriggerStore.repair(connection, table.id()))));
            }
        }
        // A copy of a table can bring triggers along without any change to the catalog.
        if ((tidiedGeneration != catalog.generation() || ++runs % RUNS_BETWEEN_TIDYING == 0) && dropStrays()) {
            tidiedGeneration = catalog.generation();
        }
        if (catalog.expectsNewTables()) {
            adopt(TriggerStore::newcomers);
        }
        if (generationWithoutPlans != catalog.generation()) {
            attempt(
                    "look for planned tables",
                    briefly(connection -> generationWithoutPlans =
                            TriggerStore.handOverLatePlans(connection) ? -1 : catalog.generation()));
            if (generationWithoutPlans != catalog.generation()) {
                adopt(TriggerStore::plannedArrivals);
            }
        }
        if (rounds.takeNewLayouts()) {
            attempt("tell writers of a stored layout", briefly(LayoutStore::replanWriters));
        }
    }

    private void adopt(Work<List<Long>> search) {
        var newcomers = new ArrayList<Long>();
        attempt("look for new tables", briefly(connection -> newcomers.addAll(search.run(connection))));
        if (!newcomers.isEmpty()) {
            // A newcomer inherits exclusions by name, so the sealer must first learn of any column that was renamed.
            attempt("track a new table", sealer::awaitFresh);
        }
        newcomers.forEach(relation -> attempt(
                "track a new table",
                () -> locks.onRelation(relation, briefly(connection -> TriggerStore.adopt(connection, relation)))));
    }

    /** Returns whether none is left. */
    private boolean dropStrays() {
        String what = "remove triggers that are no longer needed";
        var tableIds = new ArrayList<Integer>();
        boolean done = attempt(what, briefly(connection -> tableIds.addAll(TriggerStore.tablesWithStrays(connection))));
        for (int tableId : tableIds) {
            done &= attempt(what, briefly(connection -> TriggerStore.dropStrays(connection, tableId)));
        }
        return done;
    }

    /** Returns whether the work was done. What fails is tried again on a later run, and reported once. */
    private boolean attempt(String what, Supplier<?> work) {
        try {
            var unused = work.get();
            reported.remove(what);
            return true;
        } catch (DatabaseException failure) {
            if (failure.code() != ErrorCode.UNAVAILABLE && reported.add(what)) {
                LOG.warnf("Could not %s. %s", what, failure.getMessage());
            }
            return false;
        }
    }

    private <T> Supplier<T> briefly(Work<T> work) {
        return () -> database.transaction(connection -> {
            TriggerStore.limitLockWaits(connection);
            return work.run(connection);
        });
    }

    private long unhealthyTables() {
        return sealer.latest().stream()
                .flatMap(head -> head.catalog().tables().stream())
                .filter(table -> table.status() == TableStatus.INTERRUPTED || table.status() == TableStatus.SUSPENDED)
                .filter(table -> !becameAPartition(table))
                .count();
    }

    /** Creating a table and then attaching it is routine in a tracked schema, and its rows are logged under its root. */
    private static boolean becameAPartition(Table table) {
        return table.viaSchema() && table.partition();
    }
}
