package dev.tidemark.capture.seal;

import jakarta.inject.Singleton;
import java.time.Duration;

/** How long this replica has been trying in vain to bring the log up to date. It asks the database nothing. */
@Singleton
public class SealingProgress {
    private volatile long sinceNanos;
    private volatile boolean behind;

    /** Zero between rounds. Any change that committed in this time is still unsealed. */
    public Duration stalledFor() {
        return behind ? Duration.ofNanos(System.nanoTime() - sinceNanos) : Duration.ZERO;
    }

    void trying() {
        if (!behind) {
            advanced();
            behind = true;
        }
    }

    /** A part of a backlog was sealed, here or on another replica. */
    void advanced() {
        sinceNanos = System.nanoTime();
    }

    void caughtUp() {
        behind = false;
    }
}
