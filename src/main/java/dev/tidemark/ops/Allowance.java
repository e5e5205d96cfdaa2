package dev.tidemark.ops;

import java.time.Duration;

/** What one caller has left: a steady rate with room for a burst, and a number of requests open at once. */
final class Allowance {
    private static final long BURST_NANOS = Duration.ofSeconds(10).toNanos();

    enum Verdict {
        ADMITTED,
        TOO_FAST,
        TOO_MANY_OPEN,
        TOO_MANY_EXPORTS
    }

    private final long nanosPerRequest;
    private final int maxOpen;
    private final int maxExports;

    /** When the requests admitted so far would have ended, had they come at the steady rate. */
    private long paidUntil;

    private int open;
    private int exports;

    Allowance(int requestsPerSecond, int maxOpen, int maxExports, long now) {
        this.nanosPerRequest = Duration.ofSeconds(1).toNanos() / Math.max(1, requestsPerSecond);
        this.maxOpen = maxOpen;
        this.maxExports = maxExports;
        this.paidUntil = now;
    }

    synchronized Verdict enter(boolean export, long now) {
        long debt = Math.max(0, paidUntil - now);
        if (debt + nanosPerRequest > BURST_NANOS) {
            return Verdict.TOO_FAST;
        }
        if (open >= maxOpen) {
            return Verdict.TOO_MANY_OPEN;
        }
        if (export && exports >= maxExports) {
            return Verdict.TOO_MANY_EXPORTS;
        }
        paidUntil = now + debt + nanosPerRequest;
        open++;
        exports += export ? 1 : 0;
        return Verdict.ADMITTED;
    }

    synchronized void leave(boolean export) {
        open--;
        exports -= export ? 1 : 0;
    }

    /** Whether a new allowance would be the same as this one. */
    synchronized boolean isUnused(long now) {
        return open == 0 && paidUntil - now <= 0;
    }
}
