package dev.tidemark.sync.live;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.tail.Tail;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduled;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Checks each commit once on behalf of all waiting clients, and wakes those that it concerns. One thread does it all. */
@Singleton
public class LiveClients {
    private static final Logger LOG = Logger.getLogger(LiveClients.class);
    /** Past this many entries in one step, the clients of the tables written look for themselves. */
    private static final int MOST_ENTRIES = 20_000;

    private final Sources.Services services;
    private final Counter wakeUps;
    private final ExecutorService dispatcher = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "tidemark-live-sync");
        thread.setDaemon(true);
        return thread;
    });
    private final WaiterIndex index = new WaiterIndex();
    private final List<Waiter> beforeFirstTail = new ArrayList<>();
    private Sealer.@Nullable Watch watch;
    private @Nullable Tail checked;
    private volatile long checkedThrough;
    private int entriesLeft;

    LiveClients(Sources.Services services, MeterRegistry metrics) {
        this.services = services;
        wakeUps = metrics.counter("tidemark.sync.wakeups");
    }

    /** Completes on a thread that must not be held up. Cancel it to stop waiting. */
    CompletableFuture<?> await(Waiter waiter) {
        var unused = waiter.woken.exceptionally(cancelled -> {
            waiter.stopListening(checkedThrough);
            dispatcher.execute(() -> index.remove(waiter));
            return null;
        });
        dispatcher.execute(() -> admit(waiter));
        return waiter.woken;
    }

    /** Not at once when the last client leaves: it is usually about to come back. */
    @Scheduled(every = "2s")
    void restIfIdle() {
        dispatcher.execute(() -> {
            if (watch != null && index.isEmpty() && beforeFirstTail.isEmpty()) {
                watch.close();
                watch = null;
                checked = null;
            }
        });
    }

    @PreDestroy
    void stop() {
        dispatcher.shutdownNow();
    }

    private void admit(Waiter waiter) {
        if (watch == null) {
            watch = services.recent().follow(tail -> dispatcher.execute(() -> advance(tail)));
        }
        if (checked == null) {
            beforeFirstTail.add(waiter);
        } else if (!waiter.sharesCatalogWith(checked.head()) || hasMissedSomething(waiter, checked)) {
            waiter.woken.complete(null);
        } else if (!waiter.woken.isDone()) {
            index.add(waiter);
            waiter.startListening();
        }
    }

    /** Commits may have been checked between the waiter's last page and its arrival here. */
    private static boolean hasMissedSomething(Waiter waiter, Tail tail) {
        if (waiter.version >= tail.head().version()) {
            return false;
        }
        var alone = new WaiterIndex();
        alone.add(waiter);
        var held = Position.endOf(waiter.version);
        return !tail.covers(held)
                || tail.after(held).stream()
                        .anyMatch(entry -> !alone.concernedBy(entry).isEmpty());
    }

    private void advance(Tail tail) {
        if (watch == null) {
            return;
        }
        var previous = checked;
        if (previous != null) {
            wakeConcerned(previous, tail);
        }
        checked = tail;
        checkedThrough = tail.head().version();
        var arrived = List.copyOf(beforeFirstTail);
        beforeFirstTail.clear();
        arrived.forEach(this::admit);
    }

    private void wakeConcerned(Tail previous, Tail tail) {
        if (!previous.head().incarnation().equals(tail.head().incarnation())) {
            wake(index.all(), 0);
            return;
        }
        if (!checkEntries(previous, tail)) {
            var touched = tail.touched();
            for (int tableId : touched == null ? index.tableIds() : touched) {
                wake(index.ofTable(tableId), checkedThrough);
            }
        }
        if (previous.head().catalog().generation() != tail.head().catalog().generation()) {
            wake(index.all(), tail.head().version());
        }
    }

    private boolean checkEntries(Tail previous, Tail tail) {
        var sources = new Sources(services, tail, true, services.budget().allowance());
        entriesLeft = MOST_ENTRIES;
        try {
            return sources.entries(
                    index.tableIds(), Position.endOf(previous.head().version()), sources.end(), this::check);
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.debug("New entries could not be checked, so clients read them themselves.", failure);
            return false;
        }
    }

    private boolean check(Entry entry) {
        wake(
                index.concernedBy(entry).stream()
                        .filter(waiter -> entry.version() > waiter.version)
                        .toList(),
                entry.version() - 1);
        return --entriesLeft > 0;
    }

    private void wake(List<Waiter> waiters, long quietThrough) {
        for (var waiter : waiters) {
            index.remove(waiter);
            waiter.stopListening(quietThrough);
            if (waiter.woken.complete(null)) {
                wakeUps.increment();
            }
        }
    }
}
