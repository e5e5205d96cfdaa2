package dev.tidemark.capture.seal;

import dev.tidemark.capture.recovery.RoundPlanner;
import dev.tidemark.db.Database;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs rounds of sealing on one thread: at once when a request needs a fresh head, every few milliseconds while clients
 * wait, and slowly otherwise. Futures complete and watchers are called on that thread, so whatever follows them must
 * move to another thread before it blocks or does real work.
 */
@Singleton
public class Sealer {
    /** Ends a {@link #watch}. */
    public interface Watch extends AutoCloseable {
        @Override
        void close();
    }

    /** The requests that share the next round. */
    private record Demand(CompletableFuture<Head> head, Instant settleUntil) {}

    private static final Logger LOG = Logger.getLogger(Sealer.class);

    /** Looking this often all the time would take a quarter of a core. It brings a commit to clients 0.4 ms sooner. */
    private static final Duration COMMIT_EXPECTED = Duration.ofNanos(100_000);

    private static final Duration WATCHED_BUSY = Duration.ofNanos(500_000);
    private static final Duration WATCHED_QUIET = Duration.ofMillis(10);
    private static final Duration UNWATCHED_BUSY = Duration.ofMillis(250);
    private static final Duration UNWATCHED_QUIET = Duration.ofMillis(500);
    private static final Duration QUIET_AFTER = Duration.ofSeconds(2);

    private static final Duration BETWEEN_TRIES = Duration.ofMillis(50);

    /** Made beforehand, so that waiting requests are answered even if no memory is left. */
    private final ApiException notSealed = unavailable("The log could not be brought up to date.");

    private final Database database;
    private final RoundRunner rounds;
    private final RoundPlanner planner;
    private final SealingProgress progress;
    private final AtomicReference<@Nullable Demand> demand = new AtomicReference<>();
    private final Set<Consumer<Head>> watchers = ConcurrentHashMap.newKeySet();
    private final Thread thread = new Thread(this::run, "tidemark-sealer");
    private volatile @Nullable Head latest;
    private volatile boolean stopped;
    private volatile boolean asleep;
    private boolean failing;
    private volatile long lastMovedNanos = System.nanoTime();

    Sealer(Database database, RoundRunner rounds, RoundPlanner planner, SealingProgress progress) {
        this.planner = planner;
        this.progress = progress;
        this.database = database;
        this.rounds = rounds;
    }

    void start(@Observes StartupEvent event) {
        thread.setDaemon(true);
        thread.start();
    }

    void stop(@Observes ShutdownEvent event) throws InterruptedException {
        stopped = true;
        LockSupport.unpark(thread);
        thread.join(QUIET_AFTER.toMillis());
    }

    /** A head that covers everything committed before this call. Fails as {@code unavailable} if the round does. */
    public CompletableFuture<Head> fresh() {
        return settled(Instant.EPOCH);
    }

    /** Like {@link #fresh}, and no later commit will get a time before {@code time} or before the head's check. */
    public CompletableFuture<Head> settled(Instant time) {
        if (stopped) {
            return CompletableFuture.failedFuture(unavailable("The service is shutting down."));
        }
        Demand shared = demand.updateAndGet(pending -> pending == null
                ? new Demand(new CompletableFuture<>(), time)
                : time.isAfter(pending.settleUntil()) ? new Demand(pending.head(), time) : pending);
        LockSupport.unpark(thread);
        // A copy, so that one caller's cancellation or timeout does not reach the others.
        return Objects.requireNonNull(shared).head().copy();
    }

    /** {@link #fresh} for a worker thread. */
    public Head awaitFresh() {
        return await(fresh());
    }

    /** {@link #settled} for a worker thread. */
    public Head awaitSettled(Instant time) {
        return await(settled(time));
    }

    /** The last round's head, which may be behind. Empty before the first round. */
    public Optional<Head> latest() {
        return Optional.ofNullable(latest);
    }

    /** All entries from one head to another, if this replica has just sealed exactly those. */
    public Optional<List<Entry>> sealedBetween(Head earlier, Head later) {
        return Optional.ofNullable(rounds.lastRound())
                .filter(round -> round.after().version() == earlier.version()
                        && round.head().version() == later.version()
                        && round.head().epoch().equals(later.epoch()))
                .map(Slice::entries);
    }

    /** Seals promptly, and calls the watcher whenever the version, catalog or incarnation has moved. */
    public Watch watch(Consumer<Head> watcher) {
        watchers.add(watcher);
        LockSupport.unpark(thread);
        return () -> watchers.remove(watcher);
    }

    /** False only if its thread has ended, which nothing but a shutdown should cause. */
    public boolean isAlive() {
        return stopped || thread.getState() != Thread.State.TERMINATED;
    }

    /** Whether nobody watches, and the log has been up to date and at rest for this long. */
    public boolean isIdleFor(Duration time) {
        return watchers.isEmpty()
                && progress.stalledFor().isZero()
                && System.nanoTime() - lastMovedNanos >= time.toNanos();
    }

    /** Asleep, it runs a round only when it is asked for a head, or is watched. */
    public void setAsleep(boolean sleeps) {
        asleep = sleeps;
        if (!sleeps) {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (!stopped) {
            try {
                runRound();
            } catch (Throwable whileReportingAFailure) {
                // Out of memory, even a log line can fail. Nothing may end this thread.
                failing = true;
            }
            if (demand.get() == null) {
                LockSupport.parkNanos(pause().toNanos());
            }
        }
        Demand unserved = demand.getAndSet(null);
        if (unserved != null) {
            unserved.head().completeExceptionally(unavailable("The service is shutting down."));
        }
    }

    private void runRound() {
        Demand served = demand.getAndSet(null);
        if (served == null && asleep && watchers.isEmpty()) {
            return;
        }
        try {
            progress.trying();
            Head head = catchUp(served == null ? Instant.EPOCH : served.settleUntil());
            progress.caughtUp();
            Head previous = latest;
            latest = head;
            if (failing) {
                LOG.info("Sealing works again.");
                failing = false;
            }
            if (served != null) {
                served.head().complete(head);
            }
            if (previous == null
                    || previous.version() != head.version()
                    || !previous.catalog().equals(head.catalog())) {
                lastMovedNanos = System.nanoTime();
                watchers.forEach(watcher -> tell(watcher, head));
            }
        } catch (RuntimeException | Error failure) {
            if (served != null) {
                served.head().completeExceptionally(notSealed);
            }
            if (!failing && !stopped) {
                LOG.error("Sealing failed and will be retried. Changes wait in the intake.", failure);
            }
            failing = true;
        }
    }

    /** Requests wait through the smaller tries, each of which gets a connection anew. */
    private Head catchUp(Instant settleUntil) {
        while (true) {
            try {
                return database.sealing(connection -> rounds.catchUp(connection, settleUntil));
            } catch (RuntimeException | Error failure) {
                if (!planner.failed(failure) || stopped) {
                    throw failure;
                }
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            }
        }
    }

    private static void tell(Consumer<Head> watcher, Head head) {
        try {
            watcher.accept(head);
        } catch (RuntimeException | Error failure) {
            LOG.error("A watcher of the log failed.", failure);
        }
    }

    private Duration pause() {
        boolean busy = System.nanoTime() - lastMovedNanos < QUIET_AFTER.toNanos();
        if (failing || watchers.isEmpty()) {
            return busy && !failing ? UNWATCHED_BUSY : UNWATCHED_QUIET;
        }
        return rounds.expectsCommit() ? COMMIT_EXPECTED : busy ? WATCHED_BUSY : WATCHED_QUIET;
    }

    private static Head await(CompletableFuture<Head> head) {
        try {
            return head.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof ApiException problem ? problem : failure;
        }
    }

    private static ApiException unavailable(String what) {
        return new ApiException(ErrorCode.UNAVAILABLE, what, "Try again in a moment.");
    }
}
