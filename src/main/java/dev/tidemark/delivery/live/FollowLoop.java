package dev.tidemark.delivery.live;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The loop of reading and waiting that long polls and event streams share. Its state stays on one event loop. */
abstract class FollowLoop {
    final RoutingContext request;
    final EventLoop loop;

    private final Follower follower;
    private final Credentials credentials;
    private final PageBudget budget;
    private final Caller caller;
    private @Nullable CompletableFuture<?> waiting;
    private boolean over;

    FollowLoop(RoutingContext request, Follower follower, Credentials credentials, PageBudget budget) {
        this.budget = budget;
        this.request = request;
        this.follower = follower;
        this.credentials = credentials;
        loop = EventLoop.of(request);
        caller = Caller.of(request);
    }

    /** Goes on with {@link #read} or {@link #awaitChange}, or ends. */
    abstract void onPage(Page page);

    /** Ends the answer. Null for the client having left. Called at most once. */
    abstract void onEnd(@Nullable Throwable failure);

    /** The service is stopping. Called from any thread. */
    abstract void drain();

    void start() {
        request.addEndHandler(ended -> loop.execute(() -> end(null)));
        read();
    }

    /** Called every second, from any thread. */
    void tick() {
        if (request.response().closed()) {
            loop.execute(() -> end(null));
        } else if (!credentials.stillValid(caller)) {
            loop.execute(() -> end(Credentials.lapsed()));
        }
    }

    final void read() {
        step(() -> budget.handOver(follower.next(), loop), Runnable::run, page -> {
            if (credentials.stillValid(caller)) {
                onPage(page);
            } else {
                end(Credentials.lapsed());
            }
        });
    }

    final void awaitChange() {
        step(
                () -> {
                    var changed = follower.changed();
                    waiting = changed;
                    return changed;
                },
                loop,
                ignored -> {
                    waiting = null;
                    read();
                });
    }

    /** If it is waiting, reads a page now. */
    final void interrupt() {
        if (waiting != null && waiting.cancel(false)) {
            waiting = null;
            read();
        }
    }

    final boolean isOver() {
        return over;
    }

    final void end(@Nullable Throwable failure) {
        if (!over) {
            over = true;
            if (waiting != null) {
                waiting.cancel(false);
            }
            onEnd(failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure);
        }
    }

    private <T> void step(Supplier<CompletableFuture<T>> action, Executor onLoop, Consumer<T> then) {
        if (over) {
            return;
        }
        try {
            var future = action.get();
            var unused = future.whenCompleteAsync(
                    (value, failure) -> {
                        if (failure == null && !over) {
                            proceed(then, value);
                        } else if (!future.isCancelled()) {
                            end(failure);
                        }
                    },
                    onLoop);
        } catch (RuntimeException failure) {
            end(failure);
        }
    }

    private <T> void proceed(Consumer<T> then, T value) {
        try {
            then.accept(value);
        } catch (RuntimeException | OutOfMemoryError failure) {
            end(failure);
        }
    }
}
