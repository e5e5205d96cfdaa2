package dev.tidemark.capture.recovery;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When each queue that was set aside is tried again, and how much of it. Other tables wait while a try runs. */
final class QueueRetries {
    private record Schedule(long dueNanos, Duration pause, int transactions) {}

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** A try that fails slowly is put off further, so that such tries take a small share of the sealer's time. */
    private static final int PAUSE_PER_WORK = 20;

    private static final int GROWTH = 10;
    private static final int MOST_TRANSACTIONS = 10_000;

    private final Map<Long, Schedule> byQueue = new HashMap<>();

    /** The one that has been due longest, if any is. */
    RoundPlan.@Nullable Retry due(Set<Long> queues) {
        byQueue.keySet().retainAll(queues);
        long now = System.nanoTime();
        queues.forEach(queue -> byQueue.putIfAbsent(queue, new Schedule(now + FIRST_PAUSE.toNanos(), FIRST_PAUSE, 1)));
        return byQueue.entrySet().stream()
                .filter(queue -> now - queue.getValue().dueNanos() >= 0)
                .min(Comparator.comparing(queue -> queue.getValue().dueNanos() - now))
                .map(queue ->
                        new RoundPlan.Retry(queue.getKey(), queue.getValue().transactions()))
                .orElse(null);
    }

    void succeeded(RoundPlan.Retry retry) {
        int next = Math.min(retry.transactions() * GROWTH, MOST_TRANSACTIONS);
        byQueue.put(retry.queue(), new Schedule(System.nanoTime(), FIRST_PAUSE, next));
    }

    void failed(RoundPlan.Retry retry, long workNanos) {
        byQueue.computeIfPresent(retry.queue(), (queue, before) -> {
            Duration doubled = before.pause().multipliedBy(2);
            return new Schedule(
                    System.nanoTime() + Math.max(before.pause().toNanos(), workNanos * PAUSE_PER_WORK),
                    doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE,
                    1);
        });
    }
}
