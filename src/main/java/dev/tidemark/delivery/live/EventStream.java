package dev.tidemark.delivery.live;

import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problems;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends each page as one server-sent event, and reads the next only when the client has taken it. */
final class EventStream extends FollowLoop {
    /** Well under the minute after which proxies commonly drop a silent connection. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);

    final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    private final HttpServerResponse response;
    private final PageBudget budget;
    private volatile long lastWriteNanos = System.nanoTime();

    /** A client learns that it has caught up from a page without hasMore, so that one is sent even if empty. */
    private boolean catchingUp = true;

    EventStream(RoutingContext request, Follower follower, Credentials credentials, PageBudget budget) {
        super(request, follower, credentials);
        this.budget = budget;
        response = request.response();
    }

    @Override
    void onPage(Page page) {
        if (!response.headWritten()) {
            response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, MediaType.SERVER_SENT_EVENTS);
        }
        if (!page.empty() || catchingUp || page.hasMore()) {
            write(Buffer.buffer(page.json().length + page.next().length() + 16)
                    .appendString("id: " + page.next() + "\ndata: ")
                    .appendBytes(page.json())
                    .appendString("\n\n"));
        }
        catchingUp = page.hasMore();
        Runnable goOn = page.hasMore() ? this::read : this::awaitChange;
        if (response.writeQueueFull()) {
            response.drainHandler(drained -> {
                response.drainHandler(null);
                goOn.run();
            });
        } else {
            goOn.run();
        }
    }

    @Override
    void onEnd(@Nullable Throwable failure) {
        if (failure != null && !response.headWritten()) {
            ended.completeExceptionally(failure);
            return;
        }
        if (failure != null && !response.closed()) {
            response.end("event: problem\ndata: " + Json.encode(Problems.from(failure)) + "\n\n");
        }
        ended.complete(null);
    }

    @Override
    void tick() {
        super.tick();
        if (System.nanoTime() - lastWriteNanos > HEARTBEAT.toNanos()) {
            loop.execute(() -> {
                if (!isOver() && response.headWritten() && !response.writeQueueFull()) {
                    write(Buffer.buffer(": heartbeat\n\n"));
                }
            });
        }
    }

    @Override
    void drain() {
        loop.execute(() -> end(new ApiException(
                ErrorCode.UNAVAILABLE, "This replica is shutting down.", "Connect again with Last-Event-ID.")));
    }

    private void write(Buffer bytes) {
        lastWriteNanos = System.nanoTime();
        int size = bytes.length();
        budget.holdUntil(response.write(bytes), size);
    }
}
