package dev.tidemark.ops;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.capture.seal.SealingProgress;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import io.smallrye.health.api.Wellness;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** What {@code /q/health} reports. No check wakes a sleeping database. */
@Singleton
class HealthChecks {
    private static final int PATIENCE_SECONDS = 5;
    private static final Duration JOBS_ENDED_AFTER = Duration.ofMinutes(2);

    /** A restart mends nothing that lies in the database, so this asks only whether the thread runs. */
    @Produces
    @Singleton
    @Liveness
    HealthCheck sealerRuns(Sealer sealer) {
        return () ->
                HealthCheckResponse.named("sealer").status(sealer.isAlive()).build();
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck jobsRun(JobPulse pulse) {
        return () -> HealthCheckResponse.named("background jobs")
                .status(pulse.silentFor().compareTo(JOBS_ENDED_AFTER) < 0)
                .build();
    }

    /** Asks on the sealing pool: a replica whose request pool is busy is still fit to serve. */
    @Produces
    @Singleton
    @Readiness
    HealthCheck databaseAnswers(Database database, Sleep sleep) {
        return () -> HealthCheckResponse.named("database")
                .status(sleep.isAsleep() || answers(database))
                .build();
    }

    /** Nearly every request waits for a round. Changes that are set aside hold up none, and so do not count here. */
    @Produces
    @Singleton
    @Readiness
    HealthCheck sealingMoves(SealingProgress progress, SealingConfig config) {
        return () -> within("sealing", progress.stalledFor(), config);
    }

    /** What stops the sealer may also keep the intake from being read, which must not pass for an empty one. */
    @Produces
    @Singleton
    @Wellness
    HealthCheck nothingWaitsTooLong(LogMetrics metrics, SealingProgress progress, SealingConfig config) {
        return () -> within(
                "oldest unsealed change",
                Collections.max(List.of(metrics.sealingLag(), progress.stalledFor())),
                config);
    }

    private static HealthCheckResponse within(String name, Duration lag, SealingConfig config) {
        return HealthCheckResponse.named(name)
                .status(lag.compareTo(config.maxLag()) <= 0)
                .withData("lagSeconds", lag.toSeconds())
                .build();
    }

    private static boolean answers(Database database) {
        try {
            return database.sealing(connection -> connection.isValid(PATIENCE_SECONDS));
        } catch (DatabaseException unreachable) {
            return false;
        }
    }
}
