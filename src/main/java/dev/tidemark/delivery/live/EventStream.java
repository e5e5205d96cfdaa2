package dev.tidemark.delivery.live;

import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.page.AnswerSender;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problems;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends each page as one server-sent event, and reads the next only when the client has taken it. */
final class EventStream extends FollowLoop {
    /** Well under the minute after which proxies commonly drop a silent connection. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);

    final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    private final HttpServerResponse response;
    private final AnswerSender sender;
    private volatile long lastWriteNanos = System.nanoTime();

    /** A client learns that it has caught up from a page without hasMore, so that one is sent even if empty. */
    private boolean catchingUp = true;

    /** An event goes out in pieces, and nothing else may be written between them. */
    private boolean sending;

    private @Nullable Throwable failure;

    EventStream(
            RoutingContext request,
            Follower follower,
            Credentials credentials,
            PageBudget budget,
            AnswerSender sender) {
        super(request, follower, credentials, budget);
        this.sender = sender;
        response = request.response();
    }

    @Override
    void onPage(Page page) {
        boolean isNews = !page.empty() || catchingUp || page.hasMore();
        catchingUp = page.hasMore();
        Runnable goOn = page.hasMore() ? this::read : this::awaitChange;
        if (isNews) {
            send(goOn, utf8("id: " + page.next() + "\ndata: "), ByteBuffer.wrap(page.json()), utf8("\n\n"));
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
        this.failure = failure;
        if (!sending) {
            finish();
        }
    }

    @Override
    void tick() {
        super.tick();
        if (System.nanoTime() - lastWriteNanos > HEARTBEAT.toNanos()) {
            loop.execute(() -> {
                if (!isOver() && response.headWritten() && !sending && !response.writeQueueFull()) {
                    lastWriteNanos = System.nanoTime();
                    response.write(": heartbeat\n\n");
                }
            });
        }
    }

    @Override
    void drain() {
        loop.execute(() -> end(new ApiException(
                ErrorCode.UNAVAILABLE, "This replica is shutting down.", "Connect again with Last-Event-ID.")));
    }

    private void send(Runnable goOn, ByteBuffer... event) {
        var outgoing = sender.admit(request, event);
        if (!response.headWritten()) {
            response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, MediaType.SERVER_SENT_EVENTS);
        }
        lastWriteNanos = System.nanoTime();
        sending = true;
        outgoing.send(false).onComplete(sent -> {
            sending = false;
            if (isOver()) {
                finish();
            } else if (sent.succeeded()) {
                goOn.run();
            } else {
                end(null);
            }
        });
    }

    private void finish() {
        if (failure != null && !response.closed()) {
            response.end("event: problem\ndata: " + Json.encode(Problems.from(failure)) + "\n\n");
        }
        ended.complete(null);
    }

    private static ByteBuffer utf8(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }
}
