package dev.tidemark.tail;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clients that wait for a commit, indexed by table, so that a commit costs only the clients that it concerns. */
@Singleton
public class Waiters {
    /** No table has this id. */
    private static final int ANY_TABLE = -1;

    private static final class Waiter {
        final Head seen;
        final Set<Integer> tableIds;
        final CompletableFuture<Tail> woken = new CompletableFuture<>();

        Waiter(Head seen, Set<Integer> tableIds) {
            this.seen = seen;
            this.tableIds = tableIds;
        }
    }

    private final RecentEntries recent;
    private final Set<Waiter> all = new HashSet<>();
    private final Map<Integer, Set<Waiter>> byTable = new HashMap<>();
    private Sealer.@Nullable Watch watch;
    private @Nullable Tail told;

    Waiters(RecentEntries recent) {
        this.recent = recent;
    }

    /**
     * Completes, on a thread that must not be held up, once one of the tables (null: any) has an entry after the head or
     * the catalog has changed. Cancel it to stop waiting.
     */
    public synchronized CompletableFuture<Tail> after(Head seen, @Nullable Collection<Integer> tableIds) {
        var waiter = new Waiter(seen, tableIds == null ? Set.of(ANY_TABLE) : Set.copyOf(tableIds));
        if (told != null && concerns(told, waiter)) {
            return CompletableFuture.completedFuture(told);
        }
        all.add(waiter);
        for (int tableId : waiter.tableIds) {
            byTable.computeIfAbsent(tableId, id -> new HashSet<>()).add(waiter);
        }
        if (watch == null) {
            watch = recent.follow(this::wake);
        }
        var unused = waiter.woken.whenComplete((tail, cancelled) -> remove(waiter));
        return waiter.woken;
    }

    /** Not at once when the last client leaves: it is usually about to come back. */
    @Scheduled(every = "2s")
    synchronized void restIfIdle() {
        if (watch != null && all.isEmpty()) {
            watch.close();
            watch = null;
            told = null;
        }
    }

    private synchronized void wake(Tail tail) {
        var touched = told == null ? null : tail.touched();
        told = watch == null ? null : tail;
        Stream<Waiter> woken = touched == null
                ? all.stream().filter(waiter -> concerns(tail, waiter))
                : Stream.concat(Stream.of(ANY_TABLE), touched.stream())
                        .flatMap(tableId -> byTable.getOrDefault(tableId, Set.of()).stream())
                        .filter(waiter -> tail.head().version() > waiter.seen.version());
        woken.toList().forEach(waiter -> waiter.woken.complete(tail));
    }

    private synchronized void remove(Waiter waiter) {
        all.remove(waiter);
        for (int tableId : waiter.tableIds) {
            byTable.computeIfPresent(
                    tableId, (id, others) -> others.remove(waiter) && others.isEmpty() ? null : others);
        }
    }

    private static boolean concerns(Tail tail, Waiter waiter) {
        if (!tail.leadsTo(waiter.seen)) {
            return true;
        }
        var seen = Position.endOf(waiter.seen.version());
        return tail.head().version() > seen.version()
                && (!tail.covers(seen)
                        || waiter.tableIds.contains(ANY_TABLE)
                        || tail.after(seen).stream().anyMatch(entry -> waiter.tableIds.contains(entry.tableId())));
    }
}
