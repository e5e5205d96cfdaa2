package dev.tidemark.delivery.page;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Shares out the memory that uploads or answers hold while they wait for their clients. Refusing whoever comes last would
 * let a few stalled clients lock out everyone else. So room is taken back, first from transfers that stand still, and then
 * from a caller that holds over twice as much as the one who asks.
 */
public final class TransferBudget {
    /** Less than this is not progress, or a byte a second would hold memory for ever. */
    private static final int PROGRESS_BYTES = 16 << 10;

    private static final Duration STANDING_STILL = Duration.ofSeconds(2);

    /** About what the request itself holds. It also bounds the number of transfers. */
    private static final int LEAST_BYTES = 4 << 10;

    private final String contents;
    private final long capacity;
    private final Duration timeout;
    private final LongSupplier nanoTime;
    private final Set<Transfer> oldestFirst = new LinkedHashSet<>();
    private final Map<String, Long> bytesByCaller = new HashMap<>();
    private long used;

    /** {@code contents} names what it holds, in the plural, for messages. */
    public TransferBudget(String contents, long capacity, Duration timeout, LongSupplier nanoTime) {
        this.contents = contents;
        this.capacity = capacity;
        this.timeout = timeout;
        this.nanoTime = nanoTime;
    }

    /** Holds no room yet. {@code onCutOff} is told why it has lost its room, on any thread, and must not block. */
    public Transfer open(String caller, Consumer<ApiException> onCutOff) {
        return new Transfer(caller, onCutOff);
    }

    public synchronized void cutOffTimedOut() {
        for (var transfer : List.copyOf(oldestFirst)) {
            if (transfer.hasStoodStill(timeout)) {
                transfer.cutOff(stalled());
            }
        }
    }

    private void makeRoom(Transfer asking, long extra) {
        long wanted = bytesOf(asking.caller) + extra;
        while (used + extra > capacity) {
            var still = oldestFirst.stream()
                    .filter(other -> !other.equals(asking) && other.hasStoodStill(STANDING_STILL))
                    .max(Comparator.comparingLong(other -> bytesOf(other.caller)));
            if (still.isPresent()) {
                still.get().cutOff(stalled());
            } else {
                newestOfCallerWithOver(2 * wanted)
                        .orElseThrow(() -> bytesOf(asking.caller) > asking.bytes ? overShare() : busy())
                        .cutOff(overShare());
            }
        }
    }

    /** The newest has the least work to lose. */
    private Optional<Transfer> newestOfCallerWithOver(long bytes) {
        return oldestFirst.stream()
                .filter(transfer -> bytesOf(transfer.caller) > bytes)
                .reduce((older, newer) -> bytesOf(newer.caller) >= bytesOf(older.caller) ? newer : older);
    }

    private long bytesOf(String caller) {
        return bytesByCaller.getOrDefault(caller, 0L);
    }

    private ApiException overShare() {
        return new ApiException(
                ErrorCode.RATE_LIMITED,
                "This caller has used up its share of the memory for " + contents + ".",
                "Let its other requests finish, then try again.");
    }

    private ApiException busy() {
        return new ApiException(
                ErrorCode.UNAVAILABLE, "This replica's memory for " + contents + " is in use.", "Try again shortly.");
    }

    private static ApiException stalled() {
        return new ApiException(ErrorCode.UNAVAILABLE, "The transfer stood still for too long.", "Try again.");
    }

    /** The room of one upload, or of one page of an answer. */
    public final class Transfer {
        private final String caller;
        private final Consumer<ApiException> onCutOff;
        private long bytes;
        private boolean closed;
        private long movedSinceProgress;
        private volatile long progressAt = nanoTime.getAsLong();
        private volatile boolean arrived;

        private Transfer(String caller, Consumer<ApiException> onCutOff) {
            this.caller = caller;
            this.onCutOff = onCutOff;
        }

        /**
         * Grows to this size, or throws a 429 or 503. It counts as three quarters of the budget at most, so that one of
         * any size gets through, also beside small ones.
         */
        public void reserve(long size) {
            synchronized (TransferBudget.this) {
                long extra = Math.min(Math.max(size, LEAST_BYTES), capacity / 4 * 3) - bytes;
                if (!closed && extra > 0) {
                    makeRoom(this, extra);
                    oldestFirst.add(this);
                    count(extra);
                }
            }
        }

        /** Call it from one thread at a time. */
        public void moved(int count) {
            movedSinceProgress += count;
            if (movedSinceProgress >= PROGRESS_BYTES) {
                movedSinceProgress = 0;
                progressAt = nanoTime.getAsLong();
            }
        }

        /** The client has done its part, so any further wait is not its fault. */
        public void arrived() {
            arrived = true;
        }

        public void close() {
            synchronized (TransferBudget.this) {
                closed = true;
                if (oldestFirst.remove(this)) {
                    count(-bytes);
                }
            }
        }

        private boolean hasStoodStill(Duration time) {
            return !arrived && nanoTime.getAsLong() - progressAt > time.toNanos();
        }

        private void cutOff(ApiException reason) {
            close();
            onCutOff.accept(reason);
        }

        private void count(long change) {
            bytes += change;
            used += change;
            bytesByCaller.merge(caller, change, Long::sum);
            bytesByCaller.remove(caller, 0L);
        }
    }
}
