package dev.tidemark.delivery.live;

import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Holds an empty answer back until there is something, or until the time is up. */
final class LongPoll extends FollowLoop {
    final CompletableFuture<byte[]> answer = new CompletableFuture<>();

    private final long timer;
    private boolean timeIsUp;
    private byte[] body = {};

    LongPoll(RoutingContext request, Follower follower, Credentials credentials, PageBudget budget, Duration wait) {
        super(request, follower, credentials, budget);
        timer = request.vertx().setTimer(wait.toMillis(), id -> drain());
    }

    @Override
    void onPage(Page page) {
        if (!page.empty() || timeIsUp) {
            body = page.json();
            end(null);
        } else if (page.hasMore()) {
            read();
        } else {
            awaitChange();
        }
    }

    @Override
    void onEnd(@Nullable Throwable failure) {
        request.vertx().cancelTimer(timer);
        if (failure == null) {
            answer.complete(body);
        } else {
            answer.completeExceptionally(failure);
        }
    }

    /** Reads once more, so that the token moves past the commits that did not concern this client. */
    @Override
    void drain() {
        loop.execute(() -> {
            timeIsUp = true;
            interrupt();
        });
    }
}
