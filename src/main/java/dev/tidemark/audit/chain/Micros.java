package dev.tidemark.audit.chain;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as the chain holds them: microseconds since 1970. */
final class Micros {
    private Micros() {}

    static long of(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
