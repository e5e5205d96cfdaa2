package dev.tidemark.ops;

import dev.tidemark.auth.BearerFilter;
import dev.tidemark.delivery.page.TransferBudget;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Duration;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/**
 * Reads a body before its operation runs, so that a slow upload holds no worker thread. Bodies that are arriving and
 * bodies that are being handled have a budget each: with only one, a stalled upload would count at its parsed size.
 */
@Singleton
class RequestBodies {
    private final long maxBytes;
    private final TransferBudget arriving;
    private final BodyTurns turns;

    RequestBodies(LimitsConfig limits) {
        long heap = Runtime.getRuntime().maxMemory();
        maxBytes = limits.bodySize().asLongValue();
        arriving = new TransferBudget(
                "uploads",
                Math.max(heap / 8, 2 * maxBytes),
                Duration.ofSeconds(limits.stallSeconds()),
                System::nanoTime);
        // A parsed body takes up to ten times its size. The largest must leave room for everyday ones.
        turns = new BodyTurns(Math.max(heap / 25, maxBytes + heap / 100));
    }

    void register(@Observes Filters filters) {
        filters.register(this::admit, BearerFilter.PRIORITY - 2);
    }

    @Scheduled(every = "1s")
    void cutOffTimedOut() {
        arriving.cutOffTimedOut();
    }

    /** Hands the operation the body that was read for it. A class of its own, as filters are made before the settings. */
    static class Supply {
        @ServerRequestFilter(preMatching = true)
        void supply(RoutingContext context, ContainerRequestContext request) {
            if (context.remove(Upload.BODY) instanceof InputStream body) {
                request.setEntityStream(body);
            }
        }
    }

    private void admit(RoutingContext context) {
        var request = context.request();
        if (context.user() == null || HttpMethod.GET.equals(request.method())) {
            context.next();
            return;
        }
        // Unless told otherwise, curl -d and fetch() send JSON under these types, or under none.
        var type = request.getHeader(HttpHeaders.CONTENT_TYPE);
        if (type == null
                || type.startsWith(MediaType.APPLICATION_FORM_URLENCODED)
                || type.startsWith(MediaType.TEXT_PLAIN)) {
            request.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
        }
        new Upload(context, maxBytes, arriving, turns).start();
    }
}
