package dev.tidemark.log.write;

import dev.tidemark.log.Times;
import java.time.Instant;

/**
 * Picks the commits that are kept for ever, so that a token from a future lost in a restore is recognised after
 * retention has taken its neighbours. They are the first commit sealed on a server and, because that one may have
 * waited in a restored intake, also the first that was written after we met the server.
 */
public final class Anchors {
    private final long metMicros;
    private long first;
    private long firstNew;

    public Anchors(Instant met) {
        metMicros = Times.micros(met);
    }

    void consider(long version, long committedMicros) {
        if (first == 0) {
            first = version;
        }
        if (firstNew == 0 && committedMicros >= metMicros) {
            firstNew = version;
        }
    }

    long[] versions() {
        return new long[] {first, firstNew};
    }
}
