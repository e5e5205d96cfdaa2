package dev.tidemark.bench.measure;

import java.time.Duration;
import java.util.concurrent.Callable;

/** A figure counts only if the work behind it was really done. */
public final class Check {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private Check() {}

    public static void that(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    public static void count(String what, long expected, long found) {
        that(expected == found, "Expected " + expected + " " + what + " but found " + found + ".");
    }

    /** Waits for as long as the count keeps growing. */
    public static void reaches(String what, long wanted, Callable<Long> count) throws Exception {
        for (long reached = count.call(); reached < wanted; reached = count.call()) {
            long before = reached;
            eventually("more than " + before + " " + what, () -> count.call() > before);
            Thread.sleep(200);
        }
    }

    public static void eventually(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            that(System.nanoTime() - start < PATIENCE.toNanos(), "Gave up waiting for " + what + ".");
            Thread.sleep(20);
        }
    }
}
