package dev.tidemark.delivery.page;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/**
 * Keeps all pages together within the heap, from their reading until their clients have taken them. When room is short,
 * pages get shorter. A page has at least one item however large, so {@link AnswerSender} bounds what is left over.
 */
@Singleton
public class PageBudget {
    /** A socket's buffer takes this much at once, so such a page does not stay in memory. */
    static final long LEAST_BYTES = 64 << 10;

    /** While it is read and sent, a page takes about four times its size. */
    private static final long ALL_BYTES = Runtime.getRuntime().maxMemory() / 10;

    /** Each page may take this part of what is left. */
    private static final int SHARE = 4;

    private final AtomicLong free = new AtomicLong(ALL_BYTES);

    /** The size for a page that is made on an event loop, and so only one at a time. */
    public long allowance() {
        return allowanceOf(free.get());
    }

    /** Runs work that blocks, and tells it how many bytes its page may have. */
    public <T> T read(LongFunction<T> page) {
        long bytes = allowanceOf(free.getAndUpdate(left -> left - allowanceOf(left)));
        try {
            return page.apply(bytes);
        } finally {
            releaseOnceTaken(bytes);
        }
    }

    /**
     * The page that was just read is yet to reach its event loop. Released at once, its room would go to one reader after
     * another while that loop is busy. The second of two tasks comes after the one that takes the page.
     */
    private void releaseOnceTaken(long bytes) {
        var context = Vertx.currentContext();
        if (context == null) {
            free.addAndGet(bytes);
        } else {
            context.runOnContext(first -> context.runOnContext(second -> free.addAndGet(bytes)));
        }
    }

    /**
     * Passes a page to the event loop, and counts it on the way. Otherwise all the pages that one commit makes from memory
     * would get the same allowance, since none is sent before the last is made.
     */
    public CompletableFuture<Page> handOver(CompletableFuture<Page> made, EventLoop loop) {
        var handed = new CompletableFuture<Page>();
        var unused = made.whenComplete((page, failure) -> {
            if (failure != null) {
                loop.execute(() -> handed.completeExceptionally(failure));
                return;
            }
            free.addAndGet(-page.json().length);
            loop.execute(() -> {
                handed.complete(page);
                // Quarkus writes an answer in a task of its own, which is now queued ahead of this one.
                loop.execute(() -> free.addAndGet(page.json().length));
            });
        });
        return handed;
    }

    /** Counts bytes that were written to a response until they have left, or their connection has closed. */
    void holdUntil(Future<?> sent, int bytes) {
        free.addAndGet(-bytes);
        sent.onComplete(done -> free.addAndGet(bytes));
    }

    private static long allowanceOf(long free) {
        return Math.max(LEAST_BYTES, Math.min(Items.MAX_BYTES, free / SHARE));
    }
}
