package dev.tidemark.retention;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.db.Database;
import dev.tidemark.log.Head;
import dev.tidemark.log.HorizonMove;
import dev.tidemark.log.PurgeRequest;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.write.PurgeStore;
import dev.tidemark.log.write.PurgeStore.Cut;
import dev.tidemark.log.write.PurgeStore.Limit;
import dev.tidemark.log.write.PurgeStore.Swept;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.retention.CleanupReport.PurgedTable;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Purges expired entries. It moves horizons first, from which moment no reader uses what lies below them, and then
 * deletes in short transactions. Any replica carries on from where one was interrupted.
 */
@Singleton
class Cleanup {
    private static final Logger LOG = Logger.getLogger(Cleanup.class);
    private static final Caller SCHEDULE = Caller.admin("retention");
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    /** Each move of a horizon makes every replica reload its catalog, so the schedule lets a little pile up. */
    private static final Duration MAX_SLACK = Duration.ofHours(1);

    private static final int SLACK_DIVISOR = 10;

    private final Database database;
    private final Sealer sealer;
    private final LogStore log;
    private final Event<HorizonMove> moves;
    private final Counter purged;
    private volatile boolean stopping;

    Cleanup(Database database, Sealer sealer, LogStore log, Event<HorizonMove> moves, MeterRegistry metrics) {
        this.database = database;
        this.sealer = sealer;
        this.log = log;
        this.moves = moves;
        purged = metrics.counter("tidemark.purged.entries");
    }

    /** Takes turns with the schedule, which would otherwise delete entries that this report should count. */
    synchronized CleanupReport run(Caller caller) {
        Head head = sealer.awaitFresh();
        moveHorizons(limits(head, false), head.version(), caller);
        return sweep();
    }

    void purge(@Observes PurgeRequest request) {
        var everything = new Limit(request.tableId(), END_OF_TIME, END_OF_TIME);
        moveHorizons(List.of(everything), request.throughVersion(), request.caller());
        sweep();
    }

    @Scheduled(every = "10s", delayed = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void runIfDue() {
        try {
            Head head = sealer.awaitFresh();
            if (head.catalog().autoCleanup()) {
                moveHorizons(limits(head, true), head.version(), SCHEDULE);
            }
            sweep();
        } catch (ApiException failure) {
            LOG.log(failure.code().retryable() ? Logger.Level.DEBUG : Logger.Level.ERROR, "Cleanup failed.", failure);
        }
    }

    void stop(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
    }

    private static List<Limit> limits(Head head, boolean withSlack) {
        var catalog = head.catalog();
        return catalog.tables().stream()
                .flatMap(table -> catalog.retentionOf(table).cutoff(head.checkedAt()).stream()
                        .map(cutoff ->
                                new Limit(table.id(), cutoff, withSlack ? cutoff.minus(slack(cutoff, head)) : cutoff)))
                .toList();
    }

    private static Duration slack(Instant cutoff, Head head) {
        return Collections.min(
                List.of(MAX_SLACK, Duration.between(cutoff, head.checkedAt()).dividedBy(SLACK_DIVISOR)));
    }

    private void moveHorizons(List<Limit> limits, long throughVersion, Caller caller) {
        // Mostly nothing is due, and finding that out takes no lock and writes nothing.
        if (limits.isEmpty()
                || log.snapshot(connection -> PurgeStore.cuts(connection, limits, throughVersion))
                        .isEmpty()) {
            return;
        }
        database.catalogTransaction(connection -> {
            PurgeStore.lock(connection);
            List<Cut> cuts = PurgeStore.cuts(connection, limits, throughVersion);
            for (Cut cut : cuts) {
                moves.fire(new HorizonMove(
                        connection,
                        cut.tableId(),
                        cut.previousVersion(),
                        cut.newest().version(),
                        caller));
                PurgeStore.moveHorizon(connection, cut);
            }
            CatalogStore.announceChange(connection);
            return cuts;
        });
    }

    private CleanupReport sweep() {
        var entries = new LinkedHashMap<Integer, Long>();
        long commits = 0;
        for (int tableId : database.autoCommit(PurgeStore::unswept)) {
            Swept step;
            do {
                step = step(tableId);
                entries.merge(tableId, step.entries(), Long::sum);
                commits += step.commits();
            } while (!step.done());
        }
        var catalog = sealer.awaitFresh().catalog();
        var tables = entries.entrySet().stream()
                .flatMap(swept -> catalog.byId(swept.getKey()).stream()
                        .map(table ->
                                new PurgedTable(table.name(), swept.getValue(), Coverage.minToken(catalog, table))))
                .toList();
        return new CleanupReport(tables.stream().mapToLong(PurgedTable::entries).sum(), commits, tables);
    }

    private Swept step(int tableId) {
        if (stopping) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE, "The service is shutting down.", "The cleanup goes on at its next start.");
        }
        Swept step = database.transaction(connection -> {
            PurgeStore.lock(connection);
            return PurgeStore.sweep(connection, tableId);
        });
        purged.increment((double) step.entries());
        return step;
    }
}
