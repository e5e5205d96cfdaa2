package dev.tidemark.sync.source;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.Work;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.log.index.IndexStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.condition.TopicColumn;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the stored index of the values that rules test, behind the sealer. Every replica runs it, a block at a time
 * under one lock. Readers get the same answers without it, so its failures are only logged.
 */
@Singleton
public class ValueIndexer {
    /** The columns to index, by their keys, as of a head. */
    private record Wanted(Head head, Map<Long, TopicColumn> columns) {}

    private interface Change {
        void apply(Connection connection, List<IndexStore.Extent> extents) throws SQLException;
    }

    private static final Logger LOG = Logger.getLogger(ValueIndexer.class);

    /** Fewer entries are left for readers to go through, so that a trickle of changes does not make a block each. */
    private static final int LEAST_ENTRIES = 256;

    private static final int BLOCKS_DROPPED_AT_ONCE = 4;

    /** The longest that pulls wait for a burst of changes to be indexed. */
    private static final Duration FOR_NEW_ENTRIES = Duration.ofSeconds(5);

    /** Of each second, what a rebuild may take. */
    private static final Duration FOR_OLD_ENTRIES = Duration.ofMillis(300);

    private final Sealer sealer;
    private final CollectionCache collections;
    private final Database database;
    private final LogStore log;
    private final Counter lookups;
    private final Counter indexed;

    /** The head up to which new entries have had their turn. */
    private volatile @Nullable Head reached;

    /** The head at which no hole and no unused column was left. */
    private @Nullable Head finished;

    ValueIndexer(Sealer sealer, CollectionCache collections, Database database, LogStore log, MeterRegistry metrics) {
        this.sealer = sealer;
        this.collections = collections;
        this.database = database;
        this.log = log;
        lookups = metrics.counter("tidemark.sync.index.lookups");
        indexed = metrics.counter("tidemark.sync.index.entries");
    }

    /** Runs no statement unless the catalog has moved, or the log has and some collection has a column to index. */
    @Scheduled(every = "1s", delayed = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void keepUp() {
        sealer.latest().ifPresent(head -> logFailure(() -> keepUp(wantedAt(head))));
    }

    /** Indexes all up to a fresh head now, down to stretches of that many entries. */
    public void catchUp(int leastEntries) {
        var wanted = wantedAt(sealer.awaitFresh());
        addHoles(wanted, leastEntries);
        repeat(Duration.ofDays(1), () -> fillNewestHole(wanted, Position.ORIGIN) || dropUnused(wanted));
    }

    /**
     * Returns once the entries up to the version have had their turn. After a bulk write, the pulls that it concerns so
     * share one pass over it, where each would otherwise make its own. Call it with no connection in hand.
     */
    void awaitThrough(long version, Head head) {
        if (version > reachedVersion(head)) {
            synchronized (this) {
                long from = reachedVersion(head);
                if (version > from) {
                    logFailure(() -> indexNewEntries(wantedAt(head), Position.endOf(from)));
                    reached = head;
                }
            }
        }
    }

    void countLookup() {
        lookups.increment();
    }

    private long reachedVersion(Head head) {
        var known = reached;
        return known != null && known.incarnation().equals(head.incarnation()) ? known.version() : 0;
    }

    private void keepUp(Wanted wanted) {
        var head = wanted.head();
        var last = finished;
        boolean sameEpoch = last != null && last.epoch().equals(head.epoch());
        if (sameEpoch && (wanted.columns().isEmpty() || (last != null && last.version() == head.version()))) {
            return;
        }
        awaitThrough(head.version(), head);
        if (!sameEpoch) {
            // A collection that was just saved has new columns, with no new entry.
            addHoles(wanted, LEAST_ENTRIES);
        }
        if (repeat(
                FOR_OLD_ENTRIES, () -> fillNewestHole(wanted, Position.ORIGIN) || (!sameEpoch && dropUnused(wanted)))) {
            finished = head;
        }
    }

    private Wanted wantedAt(Head head) {
        return new Wanted(head, collections.await(head).topicColumns());
    }

    private void indexNewEntries(Wanted wanted, Position after) {
        addHoles(wanted, LEAST_ENTRIES);
        repeat(FOR_NEW_ENTRIES, () -> fillNewestHole(wanted, after));
    }

    private void addHoles(Wanted wanted, int leastEntries) {
        var tableIds = new HashMap<Long, Integer>();
        wanted.columns().forEach((key, column) -> tableIds.put(key, column.tableId()));
        if (!tableIds.isEmpty()) {
            change(
                    connection -> IndexStore.unindexed(
                            connection, tableIds, wanted.head().version(), leastEntries),
                    (connection, holes) -> {
                        // After a failover, a hole up to the old head would be filled before its entries exist.
                        History.of(connection, wanted.head());
                        for (var hole : holes) {
                            IndexStore.addHole(connection, hole);
                        }
                    });
        }
    }

    private boolean fillNewestHole(Wanted wanted, Position after) {
        return !wanted.columns().isEmpty()
                && change(
                        connection ->
                                IndexStore.holes(connection, wanted.columns().keySet(), after),
                        (connection, holes) -> indexed.increment(
                                new HoleFiller(wanted.columns(), holes).fill(log, connection, wanted.head())));
    }

    private boolean dropUnused(Wanted wanted) {
        return change(
                connection ->
                        IndexStore.ofOtherColumns(connection, wanted.columns().keySet(), BLOCKS_DROPPED_AT_ONCE),
                (connection, blocks) -> {
                    for (var block : blocks) {
                        IndexStore.remove(connection, block);
                    }
                });
    }

    /** Returns whether anything was due. It looks without the lock first, because taking that is a write. */
    private boolean change(Work<List<IndexStore.Extent>> due, Change change) {
        return !log.snapshot(due).isEmpty()
                && database.transaction(connection -> {
                    LogStore.useIndexes(connection);
                    // An erasure may hold the lock for long. What a crash loses of the index is made again.
                    Sql.execute(connection, "set local lock_timeout = '2s'; set local synchronous_commit = off");
                    IndexStore.lock(connection);
                    var extents = due.run(connection);
                    if (!extents.isEmpty()) {
                        change.apply(connection, extents);
                    }
                    return !extents.isEmpty();
                });
    }

    /** Returns whether the steps ran out before the time did. */
    private static boolean repeat(Duration time, BooleanSupplier step) {
        long deadline = System.nanoTime() + time.toNanos();
        while (step.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
        }
        return true;
    }

    private static void logFailure(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            boolean passes =
                    failure instanceof ApiException problem && problem.code().retryable();
            LOG.log(passes ? Logger.Level.DEBUG : Logger.Level.WARN, "Entries were not indexed for sync.", failure);
        }
    }
}
