package dev.tidemark.ops;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** When sealing counts as stuck, and when it may rest. */
@ConfigMapping(prefix = "tidemark.sealing")
public interface SealingConfig {
    /** How long a committed change may stay unsealed before the [health checks](operations.md#health-and-logs) fail. */
    @WithDefault("2m")
    Duration maxLag();

    /** After this long without a request or a change, a replica [lets the database sleep](operations.md#letting-the-database-sleep). Unset, it never does. */
    Optional<Duration> sleepAfter();

    /** How often a sleeping replica wakes by itself to seal and clean up. */
    @WithDefault("6h")
    Duration wakeEvery();
}
