package dev.tidemark.subscription.courier;

import dev.tidemark.subscription.batch.Batch;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Keeps the couriers' pages within the heap, and their reads within the pool. They do not draw on the budget of
 * requests, where a few receivers that hang would shrink everybody's pages.
 */
@Singleton
class CourierMemory {
    /** The largest entry that is sent, and the most that entries beyond their page's size may take together. */
    static final int LARGE_BYTES = (int) Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 15);

    /** A courier holds about four times its page: as entries, as JSON, on the wire, and the next one. */
    private static final long PAGE_BYTES = Runtime.getRuntime().maxMemory() / 40;

    private final Semaphore reads = new Semaphore(2, true);
    private final Semaphore largeBytes = new Semaphore(LARGE_BYTES);
    private volatile long share = PAGE_BYTES;

    void shareAmong(int couriers) {
        share = PAGE_BYTES / Math.max(1, couriers);
    }

    long share() {
        return share;
    }

    Batch inTurn(Supplier<Batch> read) {
        reads.acquireUninterruptibly();
        try {
            return read.get();
        } finally {
            reads.release();
        }
    }

    /** Does not wait, since whoever waited would hold the entry meanwhile. */
    boolean tryHold(int bytes) {
        return largeBytes.tryAcquire(bytes);
    }

    void release(int bytes) {
        largeBytes.release(bytes);
    }
}
