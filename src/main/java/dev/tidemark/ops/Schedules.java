package dev.tidemark.ops;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduler;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Quarkus goes on starting scheduled work while it closes the pools and beans that this work needs. */
@Singleton
class Schedules {
    void stop(@Observes @Priority(0) ShutdownEvent event, Scheduler scheduler) {
        if (scheduler.isStarted()) {
            scheduler.pause();
        }
    }
}
