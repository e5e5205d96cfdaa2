package dev.tidemark.bench.work;

import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Timing;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** One run of single-row transactions at a steady rate, each timed from sending its commit to the row's arrival. */
final class PacedWrites {
    static final int PER_SECOND = 200;

    /** In milliseconds. */
    record Latency(double p50, double p99) {}

    private final Items items;
    private final long firstId;
    private final int warmUp;
    private final long[] commitNanos;
    private final Arrivals arrivals;

    /** The first {@code warmUp} writes come five times as fast and are not timed. */
    PacedWrites(Items items, int warmUp, int timed) throws Exception {
        this.items = items;
        this.warmUp = warmUp;
        firstId = items.nextId();
        commitNanos = new long[warmUp + timed];
        arrivals = new Arrivals(firstId, commitNanos.length);
    }

    Arrivals arrivals() {
        return arrivals;
    }

    Latency run(int owners) throws Exception {
        var connection = items.sql().connection();
        connection.setAutoCommit(false);
        try (var insert = connection.prepareStatement(items.insertOne(owners))) {
            long due = System.nanoTime();
            for (int i = 0; i < commitNanos.length; i++) {
                LockSupport.parkNanos(due - System.nanoTime());
                insert.setLong(1, firstId + i);
                insert.executeUpdate();
                commitNanos[i] = System.nanoTime();
                connection.commit();
                long interval = TimeUnit.SECONDS.toNanos(1) / PER_SECOND;
                due = i < warmUp ? commitNanos[i] + interval / 5 : due + interval;
            }
        } finally {
            connection.setAutoCommit(true);
        }
        arrivals.await();
        return new Latency(quantile(0.5), quantile(0.99));
    }

    private double quantile(double share) {
        return Timing.quantile(
                IntStream.range(warmUp, commitNanos.length)
                        .mapToDouble(i -> (arrivals.nanosOf(i) - commitNanos[i]) / 1e6),
                share);
    }
}
