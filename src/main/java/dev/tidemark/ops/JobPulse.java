package dev.tidemark.ops;

import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import io.quarkus.scheduler.SchedulerResumed;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/**
 * Shows whether background jobs are still being started. The scheduler outlives whatever a job throws, but an error on
 * its own thread, such as a lack of memory, ends all jobs for good and without a word.
 */
@Singleton
class JobPulse {
    private final Scheduler scheduler;
    private volatile long beatNanos = System.nanoTime();

    JobPulse(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Zero while jobs are paused or turned off. */
    Duration silentFor() {
        return scheduler.isRunning() ? Duration.ofNanos(System.nanoTime() - beatNanos) : Duration.ZERO;
    }

    /** Not on a worker thread, since those may all be busy. */
    @Scheduled(every = "1s")
    @NonBlocking
    void beat() {
        beatNanos = System.nanoTime();
    }

    void resume(@Observes SchedulerResumed event) {
        beat();
    }
}
