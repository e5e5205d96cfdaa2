package dev.tidemark.ops;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.FallingAsleep;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Stops all statements and closes all connections while nobody reads, so that a host can scale the database to zero. */
@Singleton
class Sleep {
    private final SealingConfig config;
    private final Sealer sealer;
    private final Scheduler scheduler;
    private final Vertx vertx;
    private final Event<FallingAsleep> fallingAsleep;
    private final AtomicInteger openRequests = new AtomicInteger();
    private volatile long busyNanos = System.nanoTime();
    private volatile boolean asleep;
    private long wakeTimer;

    Sleep(SealingConfig config, Sealer sealer, Scheduler scheduler, Vertx vertx, Event<FallingAsleep> fallingAsleep) {
        this.config = config;
        this.sealer = sealer;
        this.scheduler = scheduler;
        this.vertx = vertx;
        this.fallingAsleep = fallingAsleep;
    }

    boolean isAsleep() {
        return asleep;
    }

    void register(@Observes Filters filters) {
        if (config.sleepAfter().isPresent()) {
            filters.register(this::keepAwake, HttpDefaults.PRIORITY + 2);
        }
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void sleepIfIdle() {
        config.sleepAfter().filter(this::isIdleFor).ifPresent(this::fallAsleep);
    }

    /** Probes and scrapes never cease, so only the API counts. */
    private void keepAwake(RoutingContext context) {
        if (context.normalizedPath().startsWith("/v1/")) {
            openRequests.incrementAndGet();
            context.addEndHandler(ended -> {
                busyNanos = System.nanoTime();
                openRequests.decrementAndGet();
            });
            if (asleep) {
                wake();
            }
        }
        context.next();
    }

    private synchronized void fallAsleep(Duration idle) {
        // Set before the last look, so that a request which that look misses sees it.
        asleep = true;
        if (!isIdleFor(idle)) {
            asleep = false;
            return;
        }
        scheduler.pause();
        sealer.setAsleep(true);
        wakeTimer = vertx.setTimer(Math.max(1, config.wakeEvery().toMillis()), timer -> wake());
        // Last, so that an observer that fails does not leave it asleep without a timer.
        fallingAsleep.fire(new FallingAsleep());
    }

    private synchronized void wake() {
        if (asleep) {
            vertx.cancelTimer(wakeTimer);
            busyNanos = System.nanoTime();
            asleep = false;
            sealer.setAsleep(false);
            scheduler.resume();
        }
    }

    private boolean isIdleFor(Duration time) {
        return openRequests.get() == 0 && System.nanoTime() - busyNanos >= time.toNanos() && sealer.isIdleFor(time);
    }
}
