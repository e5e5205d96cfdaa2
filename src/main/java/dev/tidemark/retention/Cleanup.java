package dev.tidemark.retention;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.log.Head;
import dev.tidemark.log.HorizonMove;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.archive.ArchiveFiles;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.archive.Litter;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.write.PurgeStore;
import dev.tidemark.log.write.PurgeStore.Cut;
import dev.tidemark.log.write.PurgeStore.Due;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Purges expired entries. It moves horizons first, from which moment no reader uses what lies below them, and then
 * deletes in short transactions. Any replica carries on from where one was interrupted.
 */
@Singleton
public class Cleanup {
    private static final Logger LOG = Logger.getLogger(Cleanup.class);
    private static final Caller SCHEDULE = Caller.admin("retention");
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    private final Database database;
    private final Sealer sealer;
    private final LogStore log;
    private final Archive archive;
    private final ArchiveFiles files;
    private final Litter litter;
    private final Archiving archiving;
    private final Graces graces;
    private final Reprieves reprieves;
    private final DryRuns dryRuns;
    private final Event<HorizonMove> moves;
    private final Counter purged;
    private volatile boolean stopping;

    Cleanup(
            Database database,
            Sealer sealer,
            LogStore log,
            Archive archive,
            ArchiveFiles files,
            Litter litter,
            Archiving archiving,
            Graces graces,
            Reprieves reprieves,
            DryRuns dryRuns,
            Event<HorizonMove> moves,
            MeterRegistry metrics) {
        this.database = database;
        this.sealer = sealer;
        this.log = log;
        this.archive = archive;
        this.files = files;
        this.litter = litter;
        this.archiving = archiving;
        this.graces = graces;
        this.reprieves = reprieves;
        this.dryRuns = dryRuns;
        this.moves = moves;
        purged = metrics.counter("tidemark.purged.entries");
    }

    /** Purges what has expired, and then archives what is old enough. */
    CleanupReport run(Caller caller) {
        CleanupReport report = purgeExpired(caller);
        return archiving.run().map(report::with).orElse(report);
    }

    /** Takes turns with the schedule, so that the report counts all that was due when it was asked for. */
    private synchronized CleanupReport purgeExpired(Caller caller) {
        Head head = sealer.awaitFresh();
        Instant now = head.checkedAt();
        var held = dryRuns.expired(head, head.catalog(), head.catalog()::isHeld);
        return clean(
                head,
                caller,
                at -> Expiry.exact(
                        at.catalog(),
                        now,
                        reprieves.at(at),
                        table -> !at.catalog().isHeld(table)),
                held);
    }

    /** Purges all of these tables' entries, or none if one of them is on hold. */
    public void purge(Caller caller, List<Table> tables) {
        clean(
                sealer.awaitFresh(),
                caller,
                at -> {
                    Holds.requireNone(at.catalog(), tables);
                    return tables.stream()
                            .map(table -> new Limit(table.id(), END_OF_TIME, END_OF_TIME))
                            .toList();
                },
                List.of());
    }

    @Scheduled(every = "10s", delayed = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void runIfDue() {
        try {
            Head head = sealer.awaitFresh();
            graces.note(head.catalog());
            var running = graces.at(head);
            clean(
                    head,
                    SCHEDULE,
                    at -> Expiry.due(at.catalog(), head.checkedAt(), reprieves.at(at), running),
                    List.of());
        } catch (ApiException failure) {
            LOG.log(failure.code().retryable() ? Logger.Level.DEBUG : Logger.Level.ERROR, "Cleanup failed.", failure);
        }
    }

    void stop(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
    }

    /**
     * A table with files may fail for want of the store. So each goes by itself, and the first failure is thrown only after
     * all the others have been cleaned.
     *
     * @param rule what may go, as of a given head
     */
    private CleanupReport clean(Head head, Caller caller, Function<Head, List<Limit>> rule, List<PurgedTable> held) {
        List<Limit> limits = rule.apply(head);
        // Mostly nothing is due, and finding that out takes no lock and writes nothing.
        List<Due> due = limits.isEmpty()
                ? List.of()
                : log.snapshot(connection -> PurgeStore.due(connection, limits, head.version()));
        var plain =
                due.stream().filter(table -> !table.archived()).map(Due::limit).toList();
        if (!plain.isEmpty()) {
            moveHorizons(head, caller, rule, plain);
        }
        var failures = new ArrayList<ApiException>();
        due.stream()
                .filter(Due::archived)
                .forEach(table -> noting(failures, () -> moveHorizons(head, caller, rule, List.of(table.limit()))));
        CleanupReport report = sweep(held, failures);
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return report;
    }

    private static void noting(List<ApiException> failures, Runnable work) {
        try {
            work.run();
        } catch (ApiException failure) {
            failures.add(failure);
        }
    }

    private void moveHorizons(Head head, Caller caller, Function<Head, List<Limit>> rule, List<Limit> limits) {
        database.catalogTransaction(connection -> {
            PurgeStore.lock(connection);
            List<Cut> cuts = PurgeStore.cuts(connection, archive, limits, head.version());

            for (Cut cut : cuts) {
                ArchivedCommits.unpack(connection, cut.newest().version());
                moves.fire(
                        new HorizonMove(connection, cut.tableId(), cut.newest().version(), caller));
                PurgeStore.moveHorizon(connection, cut);
            }
            CatalogStore.announceChange(connection);
            requireStillAllowed(cuts, rule.apply(sealer.awaitFresh()));
            return cuts;
        });
    }

    /** Moving horizons can take minutes, in which an admin may have set a hold or put a retention right. */
    private static void requireStillAllowed(List<Cut> cuts, List<Limit> limits) {
        var allowed = limits.stream().collect(Collectors.toMap(Limit::tableId, Limit::before));
        if (!cuts.stream()
                .allMatch(cut -> cut.committedAt().isBefore(allowed.getOrDefault(cut.tableId(), Instant.MIN)))) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE,
                    "A retention, hold or subscription changed during the cleanup, so it removed nothing.",
                    "Run it again.");
        }
    }

    private CleanupReport sweep(List<PurgedTable> held, List<ApiException> failures) {
        var entries = new LinkedHashMap<Integer, Long>();
        long commits = 0;
        for (var unswept : database.autoCommit(PurgeStore::unswept).entrySet()) {
            int tableId = unswept.getKey();
            Swept step;
            do {
                step = step(tableId);
                entries.merge(tableId, step.entries(), Long::sum);
                commits += step.commits();
            } while (!step.done());
            if (unswept.getValue()) {
                noting(failures, () -> entries.merge(tableId, sweepFiles(tableId), Long::sum));
            }
        }
        var catalog = sealer.awaitFresh().catalog();
        var tables = entries.entrySet().stream()
                .flatMap(swept -> catalog.byId(swept.getKey()).stream()
                        .map(table -> PurgedTable.of(
                                catalog,
                                table,
                                swept.getValue(),
                                table.horizon().committedAt())))
                .toList();
        return CleanupReport.of(false, commits, tables, held);
    }

    private long sweepFiles(int tableId) {
        long entries;
        try {
            entries = database.transaction(connection -> files.purgeUnlessPinned(connection, tableId));
        } catch (DatabaseException failure) {
            if (!failure.isLockTimeout()) {
                throw failure;
            }
            // A verification is reading the files. No other reader gets these entries, and a later cleanup takes them.
            return 0;
        }
        purged.increment((double) entries);
        database.transaction(connection -> {
            PurgeStore.lock(connection);
            ArchivedCommits.dropUnused(connection);
            return tableId;
        });
        litter.clearOf(List.of(tableId));
        return entries;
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
