package dev.tidemark.tail;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import io.quarkus.scheduler.Scheduled;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the log's {@link Tail}, so that a commit is read once however many clients want it. It is read only on demand,
 * by one thread. Futures complete and listeners are called on that thread, so they must hand real work to another.
 */
@Singleton
public class RecentEntries {
    private static final Logger LOG = Logger.getLogger(RecentEntries.class);
    public static final long DEFAULT_BYTES = 16 << 20;

    /** A larger step is left to the few clients that it concerns, so that it does not hold up the others. */
    private static final int MAX_STEP_ENTRIES = 5000;

    private final Sealer sealer;
    private final LogStore log;
    private final Set<Consumer<Tail>> listeners = new CopyOnWriteArraySet<>();
    private final ExecutorService reader = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "tidemark-tail");
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable Tail current;
    private volatile long maxBytes = DEFAULT_BYTES;

    /** The last attempt to reach back found no room for what came before this. */
    private volatile Mark outOfReach = Mark.ORIGIN;

    RecentEntries(Sealer sealer, LogStore log) {
        this.sealer = sealer;
        this.log = log;
    }

    /** A tail that ends at this head or a later one. Answer from {@link Tail#head}. Never blocks. */
    public CompletableFuture<Tail> upTo(Head head) {
        Tail tail = current;
        return tail != null && tail.leadsTo(head) && tail.head().version() >= head.version()
                ? CompletableFuture.completedFuture(tail)
                : CompletableFuture.supplyAsync(this::advance, reader);
    }

    /**
     * A tail of the same epoch that also has the entries after the version, if there is room for them. Its head may be
     * later. After a restart all clients are a little behind, and each would otherwise read the same entries. Blocks.
     */
    public Tail reachingBack(Tail tail, long version) {
        if (!mayReachBack(tail, version)) {
            return tail;
        }
        var longer =
                CompletableFuture.supplyAsync(() -> extendBack(version), reader).join();
        boolean serves = longer.leadsTo(tail.head())
                && longer.head().version() >= tail.head().version();
        return serves && tail.base().isAfter(longer.base()) ? longer : tail;
    }

    /** Bounds the entries kept from now on. With little room, readers go to the database for nearly all. */
    public void limitTo(long bytes) {
        maxBytes = bytes;
    }

    /** Seals promptly. The listener gets the present tail and then each new one, before {@link #upTo} returns it. */
    Sealer.Watch follow(Consumer<Tail> listener) {
        var watch = sealer.watch(head -> reader.execute(this::advance));
        reader.execute(() -> {
            try {
                if (sealer.latest().isPresent()) {
                    listener.accept(advance());
                }
            } catch (RuntimeException | Error failure) {
                LOG.error("A listener missed the log's present tail, and gets the next.", failure);
            }
            listeners.add(listener);
        });
        return () -> {
            watch.close();
            reader.execute(() -> listeners.remove(listener));
        };
    }

    /** Erased values must leave memory even if no request comes. */
    @Scheduled(every = "1s")
    void dropIfOutdated() {
        Tail tail = current;
        if (tail != null && sealer.latest().filter(head -> !tail.leadsTo(head)).isPresent()) {
            reader.execute(this::advance);
        }
    }

    @PreDestroy
    void stop() {
        reader.shutdownNow();
    }

    private boolean mayReachBack(Tail tail, long version) {
        return version < tail.base().version()
                && tail.bytes() < maxBytes / 3
                && !tail.base().equals(outOfReach);
    }

    private Tail extendBack(long version) {
        Tail tail = Objects.requireNonNull(current);
        if (!mayReachBack(tail, version)) {
            return tail;
        }
        try {
            long room = maxBytes / 2 - tail.bytes();
            var earlier = log.snapshot(connection -> EarlierEntries.read(log, connection, tail, version, room));
            if (earlier.base().version() > version) {
                outOfReach = earlier.base();
            }
            var longer = tail.precededBy(earlier);
            current = longer;
            return longer;
        } catch (ApiException failure) {
            LOG.debug("The entries before the log's tail could not be read.", failure);
            return tail;
        }
    }

    private Tail advance() {
        Head head = sealer.latest().orElseThrow();
        Tail previous = current;
        if (previous != null && previous.isAt(head)) {
            return previous;
        }
        Tail next = Tail.emptyAt(head, null);
        if (previous != null && previous.leadsTo(head) && previous.head().version() < head.version()) {
            try {
                next = sealer.sealedBetween(previous.head(), head)
                        .filter(added -> added.size() <= MAX_STEP_ENTRIES
                                && added.stream().mapToLong(Entry::size).sum() <= maxBytes / 2)
                        .map(added -> previous.extendedTo(head, added, tablesOf(added), maxBytes))
                        .orElseGet(() -> log.snapshot(connection -> extend(connection, previous, head)));
            } catch (RuntimeException | Error failure) {
                // Clients then read the log themselves, and get the failure if it lasts.
                LOG.debug("The log's tail could not be read.", failure);
            }
        }
        for (var listener : listeners) {
            listener.accept(next);
        }
        current = next;
        return next;
    }

    private Tail extend(Connection connection, Tail previous, Head head) throws SQLException {
        long from = previous.head().version();
        // Null if a purge or a failover since the head was sealed may have taken some of these entries.
        var count = Sql.first(
                connection,
                """
                select (select sum(entries) from (select entries from tidemark.commit
                                                   where version > ? and version <= ? order by version limit ?) step)
                 where exists (select from tidemark.commit where version = ? and committed_at = ?)
                   and not exists (select from tidemark.database_horizon where version > ?)""",
                row -> row.getLong(1),
                from,
                head.version(),
                MAX_STEP_ENTRIES + 1,
                head.version(),
                head.committedAt(),
                from);
        if (count.isEmpty()) {
            return Tail.emptyAt(head, null);
        }
        var step = LogQuery.of(null, Position.endOf(from), Position.endOf(head.version()))
                .inDatabase();
        Tail extended = count.get() > MAX_STEP_ENTRIES ? null : read(connection, step, previous, head);
        if (extended != null) {
            return extended;
        }
        var tableIds = head.catalog().tables().stream().map(Table::id).toList();
        return Tail.emptyAt(head, Set.copyOf(log.touched(connection, tableIds, step.after(), step.until())));
    }

    /** Null if the step is too large to keep. */
    private @Nullable Tail read(Connection connection, LogQuery step, Tail previous, Head head) throws SQLException {
        var added = new ArrayList<Entry>();
        long bytes = 0;
        try (var entries = log.open(connection, step)) {
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                bytes += entry.size();
                if (bytes > maxBytes / 2) {
                    return null;
                }
                added.add(entry);
            }
        }
        return previous.extendedTo(head, added, tablesOf(added), maxBytes);
    }

    private static Set<Integer> tablesOf(List<Entry> entries) {
        return entries.stream().map(Entry::tableId).collect(Collectors.toSet());
    }
}
