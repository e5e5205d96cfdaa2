package dev.tidemark.db;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** A request holds several copies of a row that it reads. So reads that meet a large one take turns. For one thread. */
public final class LargeRowTurn implements AutoCloseable {
    /** A row over this size needs the turn. */
    public static final long BYTES = Runtime.getRuntime().maxMemory() / 256;

    private static final ReentrantLock TURN = new ReentrantLock(true);
    private static final int WAIT_SECONDS = 30;

    private boolean held;

    /** Waits for the turn unless it is held already, and keeps it until closed. */
    public void take() {
        try {
            held = held || TURN.tryLock(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        if (!held) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE, "Other requests are reading very large rows.", "Try again shortly.");
        }
    }

    @Override
    public void close() {
        if (held) {
            held = false;
            TURN.unlock();
        }
    }
}
