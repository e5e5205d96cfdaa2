package dev.tidemark.delivery.live;

import dev.tidemark.auth.Credentials;
import dev.tidemark.delivery.export.Export;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.delivery.page.AnswerSender;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.delivery.page.PageBudget;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.scheduler.Scheduled;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends a {@link Follower}'s pages as a long poll or as server-sent events, and exports. A waiting client holds no thread and no
 * database connection. Call these on the request's event loop, and return the result from the resource method.
 */
@Singleton
public class Delivery {
    public static final int MAX_WAIT_SECONDS = 300;

    private final Credentials credentials;
    private final PageBudget budget;
    private final AnswerSender sender;
    private final Set<FollowLoop> open = ConcurrentHashMap.newKeySet();
    private volatile boolean draining;

    Delivery(Credentials credentials, PageBudget budget, AnswerSender sender) {
        this.sender = sender;
        this.budget = budget;
        this.credentials = credentials;
    }

    /** Where a stream starts: a reconnecting client repeats its first URL, so the header wins. */
    public static @Nullable String resumeToken(RoutingContext request, @Nullable String since) {
        String header = request.request().getHeader("Last-Event-ID");
        return header == null || header.isBlank() ? since : header;
    }

    /** The first page that is not empty, or an empty one once the wait is over. */
    public CompletionStage<byte[]> poll(RoutingContext request, Follower follower, int waitSeconds) {
        if (waitSeconds < 0 || waitSeconds > MAX_WAIT_SECONDS) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "wait was " + waitSeconds + ".",
                    "Use 0 to " + MAX_WAIT_SECONDS + " seconds.");
        }
        if (waitSeconds == 0) {
            return budget.handOver(follower.next(), EventLoop.of(request)).thenApply(Page::json);
        }
        var poll = new LongPoll(request, follower, credentials, budget, Duration.ofSeconds(waitSeconds));
        return run(poll, poll.answer);
    }

    /** A failure of the first page is an ordinary error response. A later one is a final event named problem. */
    public CompletionStage<@Nullable Void> stream(RoutingContext request, Follower follower) {
        var stream = new EventStream(request, follower, credentials, budget, sender);
        return run(stream, stream.ended);
    }

    /** Streams a whole list as a download with this name. The result completes with no body of its own. */
    public CompletionStage<byte @Nullable []> export(
            RoutingContext request, ExportFormat format, String name, Export.Source source) {
        var export = new Export(request, credentials, budget, sender, format, name, source);
        export.sendNextPart();
        return export.ended;
    }

    @Scheduled(every = "1s")
    void tick() {
        open.forEach(FollowLoop::tick);
    }

    void drain(@Observes ShutdownDelayInitiatedEvent event) {
        draining = true;
        open.forEach(FollowLoop::drain);
    }

    private <T extends @Nullable Object> CompletionStage<T> run(FollowLoop subscription, CompletableFuture<T> result) {
        open.add(subscription);
        subscription.start();
        if (draining) {
            subscription.drain();
        }
        return result.whenComplete((value, failure) -> open.remove(subscription));
    }
}
