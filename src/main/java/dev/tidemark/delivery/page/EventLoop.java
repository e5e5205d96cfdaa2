package dev.tidemark.delivery.page;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** The thread that serves one request's connection. */
public record EventLoop(Context context) implements Executor {
    /** Call it on that thread. */
    public static EventLoop of(RoutingContext request) {
        return new EventLoop(request.vertx().getOrCreateContext());
    }

    @Override
    public void execute(Runnable task) {
        context.runOnContext(ignored -> task.run());
    }

    /** The same outcome, delivered on this thread, failures included. */
    public <T> CompletableFuture<T> adopt(CompletableFuture<T> future) {
        return future.whenCompleteAsync((value, failure) -> {}, this);
    }

    /** Like {@link #adopt}, for a caller on this thread: an outcome that is there already needs no further task. */
    public <T> CompletableFuture<T> adoptIfPending(CompletableFuture<T> future) {
        return future.isDone() ? future : adopt(future);
    }

    /** Runs work that blocks on a worker thread, and completes back on this one. */
    public <T> CompletableFuture<T> blocking(Callable<T> work) {
        return onWorker(work, task -> context.executeBlocking(task, false));
    }

    /**
     * An idle worker holds on to its last task, and with it to that task's result. With a page on each of many workers
     * that fills the heap, so the result goes by way of a box that is emptied.
     */
    public static <T> CompletableFuture<T> onWorker(
            Callable<T> work, Function<Callable<Boolean>, Future<Boolean>> pool) {
        var box = new AtomicReference<T>();
        return pool.apply(() -> box.compareAndSet(null, work.call()))
                .map(done -> box.getAndSet(null))
                .toCompletionStage()
                .toCompletableFuture();
    }
}
