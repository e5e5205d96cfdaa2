package dev.tidemark.feed.search;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps searches to half of the processors, and so to few connections, however many are asked for. A turn is one page,
 * so a short search never waits for the whole of a long one.
 */
@Singleton
public class SearchTurns {
    /** Each holds a worker thread, which sync needs too. */
    private static final int MAX_WAITING = 32;

    private static final int MAX_WAIT_SECONDS = 30;

    private final Semaphore turns =
            new Semaphore(Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2)), true);

    /** Blocks. The caller must hold no connection. */
    public <T> T take(Supplier<T> work) {
        if (turns.getQueueLength() >= MAX_WAITING || !awaitTurn()) {
            throw new ApiException(ErrorCode.UNAVAILABLE, "Too many searches are running.", "Try again shortly.");
        }
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }

    private boolean awaitTurn() {
        try {
            return turns.tryAcquire(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
