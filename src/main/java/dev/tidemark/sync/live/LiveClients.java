package dev.tidemark.sync.live;

import dev.tidemark.capture.seal.LargeRound;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.tail.Tail;
import dev.tidemark.tail.Waiters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Checks each commit once on behalf of all waiting clients, and wakes those that it concerns. One thread does it all. */
@Startup
@Singleton
public class LiveClients {
    private static final Logger LOG = Logger.getLogger(LiveClients.class);
    private static final int PULLS_AFTER_BULK = 4;

    private final WorkerExecutor afterBulk;
    private final Sources.Services services;
    private final Waiters commits;
    private final Counter wakeUps;
    private final ExecutorService dispatcher = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "tidemark-live-sync");
        thread.setDaemon(true);
        return thread;
    });
    private final WaiterIndex index = new WaiterIndex();
    private final AtomicReference<BulkValues.@Nullable Sealed> lastBulk = new AtomicReference<>();

    /** Both are null while nobody waits. */
    private @Nullable Tail checked;

    private @Nullable CompletableFuture<Tail> nextTail;
    private volatile long checkedThrough;

    LiveClients(Sources.Services services, Waiters commits, MeterRegistry metrics, Vertx vertx) {
        afterBulk = vertx.createSharedWorkerExecutor("tidemark-after-bulk", PULLS_AFTER_BULK);
        this.commits = commits;
        this.services = services;
        wakeUps = metrics.counter("tidemark.sync.wakeups");
    }

    /** Completes on a thread that must not be held up. Cancel it to stop waiting. */
    CompletableFuture<?> await(Waiter waiter) {
        var unused = waiter.woken.exceptionally(cancelled -> {
            waiter.stopListening(checkedThrough);
            dispatcher.execute(() -> {
                index.remove(waiter);
                restIfIdle();
            });
            return null;
        });
        dispatcher.execute(() -> {
            try {
                admit(waiter);
            } catch (RuntimeException | Error failure) {
                waiter.woken.completeExceptionally(failure);
                startOver(failure);
            }
        });
        return waiter.woken;
    }

    /**
     * Runs the pull of a client that was woken by more entries than memory holds. Thousands may be at once, and on the
     * shared workers all other clients would queue behind them. Call it on an event loop, on which it completes.
     */
    <T> CompletableFuture<T> inTurn(Callable<T> pull) {
        return EventLoop.onWorker(pull, task -> afterBulk.executeBlocking(task, false));
    }

    @Scheduled(every = "1s")
    void tick() {
        var bulk = lastBulk.get();
        dispatcher.execute(() -> {
            index.tick();
            if (bulk != null && (checked == null || bulk.head().version() <= checkedThrough)) {
                lastBulk.compareAndSet(bulk, null);
            }
        });
    }

    void noteValues(@Observes LargeRound round) {
        var columns = index.columns();
        if (!columns.isEmpty()) {
            round.listen(new BulkValues(columns, lastBulk::set));
        }
    }

    @PreDestroy
    void stop() {
        dispatcher.shutdownNow();
    }

    private void admit(Waiter waiter) {
        var tail = checked == null ? follow(services.recent().upTo(waiter.head).join()) : checked;
        if (!waiter.head.epoch().equals(tail.head().epoch()) || hasMissedSomething(waiter, tail)) {
            waiter.woken.complete(null);
        } else if (!waiter.woken.isDone()) {
            index.add(waiter);
            waiter.startListening();
        }
        restIfIdle();
    }

    /** Notes that everything up to this tail has been checked, and waits for the next. */
    private Tail follow(Tail tail) {
        checked = tail;
        checkedThrough = tail.head().version();
        var awaited = commits.after(tail.head(), null);
        nextTail = awaited;
        var unused = awaited.thenAcceptAsync(
                next -> {
                    if (awaited == nextTail) {
                        try {
                            wakeConcerned(tail.head(), next);
                            follow(next);
                            restIfIdle();
                        } catch (RuntimeException | Error failure) {
                            startOver(failure);
                        }
                    }
                },
                dispatcher);
        return tail;
    }

    /** Each check asks for the next, so one that fails would be the last for as long as any client waits. */
    private void startOver(Throwable failure) {
        checked = null;
        if (nextTail != null) {
            nextTail.cancel(false);
            nextTail = null;
        }
        wake(index.all(), 0);
        LOG.error("Waiting clients could not be served, so they read for themselves.", failure);
    }

    private void restIfIdle() {
        if (nextTail != null && index.isEmpty()) {
            nextTail.cancel(false);
            nextTail = null;
            checked = null;
        }
    }

    /** Commits may have been checked between the waiter's last page and its arrival here. */
    private boolean hasMissedSomething(Waiter waiter, Tail tail) {
        if (waiter.version >= tail.head().version()) {
            return false;
        }
        var held = Position.endOf(waiter.version);
        var sources = new Sources(services, tail, 0);
        return !tail.covers(held)
                || !sources.entries(waiter.interests, held, sources.end(), entry -> !waiter.isConcernedBy(entry));
    }

    private void wakeConcerned(Head previous, Tail tail) {
        if (!previous.incarnation().equals(tail.head().incarnation())) {
            wake(index.all(), 0);
            return;
        }
        var sources = new Sources(services, tail, 0);
        var bulk = lastBulk.get();
        try {
            if (bulk != null && isWithin(bulk, previous, tail.head()) && index.canJudge(bulk)) {
                check(sources, previous.version(), bulk.afterVersion());
                wakeBehind(index.concernedBy(bulk), bulk.head().version(), bulk.afterVersion());
                check(sources, bulk.head().version(), tail.head().version());
            } else {
                check(sources, previous.version(), tail.head().version());
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.debug("New entries could not be checked, so clients read them themselves.", failure);
            wake(index.all(), previous.version());
        }
        if (!previous.epoch().equals(tail.head().epoch())) {
            wake(index.all(), tail.head().version());
        }
    }

    private static boolean isWithin(BulkValues.Sealed bulk, Head previous, Head next) {
        return bulk.head().incarnation().equals(next.incarnation())
                && previous.version() <= bulk.afterVersion()
                && bulk.head().version() <= next.version();
    }

    private void check(Sources sources, long afterVersion, long untilVersion) {
        var wholeTables = index.tableIds().stream().collect(Collectors.toMap(id -> id, id -> Interest.everyRow()));
        sources.entries(wholeTables, Position.endOf(afterVersion), Position.endOf(untilVersion), entry -> {
            wakeBehind(index.concernedBy(entry), entry.version(), entry.version() - 1);
            return !index.isEmpty();
        });
    }

    private void wakeBehind(Collection<Waiter> concerned, long version, long quietThrough) {
        wake(concerned.stream().filter(waiter -> waiter.version < version).toList(), quietThrough);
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
