package dev.tidemark.ops;

import dev.tidemark.auth.BearerFilter;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayInputStream;
import java.util.concurrent.Semaphore;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/**
 * Reads a body before its operation runs, so that a slow upload holds no worker thread. Bounds each body, and all large
 * ones together: each may be within the limit while their sum fills the heap.
 */
@Singleton
class RequestBodies {
    /** Everyday requests stay below this and are not counted, so large uploads cannot crowd them out. */
    private static final int LARGE_BYTES = 256 << 10;

    /** A parsed body takes about ten times its size, and answers need room too. */
    private static final int HEAP_SHARE = 25;

    private static final String BODY = RequestBodies.class.getName();

    private final long maxBytes;
    private final Semaphore freeBytes;

    RequestBodies(LimitsConfig limits) {
        this.maxBytes = limits.bodySize().asLongValue();
        long budget = Math.max(maxBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        this.freeBytes = new Semaphore((int) Math.min(budget, Integer.MAX_VALUE));
    }

    void register(@Observes Filters filters) {
        filters.register(this::admit, BearerFilter.PRIORITY - 2);
    }

    /** Hands the operation the body that was read for it. A class of its own, as filters are made before the settings. */
    static class Supply {
        @ServerRequestFilter(preMatching = true)
        void supply(RoutingContext context, ContainerRequestContext request) {
            if (context.remove(BODY) instanceof Buffer body) {
                request.setEntityStream(new ByteArrayInputStream(body.getBytes()));
            }
        }
    }

    private void admit(RoutingContext context) {
        var request = context.request();
        if (context.user() == null || HttpMethod.GET.equals(request.method())) {
            context.next();
        } else if (HttpDefaults.contentLength(request.headers(), 0) > maxBytes) {
            tooLarge().send(context.response());
        } else {
            // Unless told otherwise, curl -d and fetch() send JSON under these types, or under none.
            var type = request.getHeader(HttpHeaders.CONTENT_TYPE);
            if (type == null
                    || type.startsWith(MediaType.APPLICATION_FORM_URLENCODED)
                    || type.startsWith(MediaType.TEXT_PLAIN)) {
                request.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
            }
            new Upload(context).start();
        }
    }

    private Problem tooLarge() {
        return Problem.of(
                ErrorCode.TOO_LARGE, "The body is over the limit of " + maxBytes + " bytes. Send it in smaller parts.");
    }

    private final class Upload {
        private final RoutingContext context;
        private Buffer body = Buffer.buffer();
        private int reserved;

        Upload(RoutingContext context) {
            this.context = context;
        }

        void start() {
            var request = context.request();
            if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
                request.headers().remove(HttpHeaders.EXPECT);
                context.response().writeContinue();
            }
            context.addEndHandler(ended -> freeBytes.release(reserved));
            request.pause().handler(this::append).endHandler(ended -> finish()).resume();
        }

        private void append(Buffer part) {
            if (isAnswered()) {
                return;
            }
            int size = body.length() + part.length();
            int needed = size > LARGE_BYTES ? size - reserved : 0;
            if (size > maxBytes) {
                refuse(tooLarge());
            } else if (freeBytes.tryAcquire(needed)) {
                reserved += needed;
                body.appendBuffer(part);
            } else {
                refuse(Problem.of(
                        ErrorCode.UNAVAILABLE, "This replica is busy with other large bodies. Try again shortly."));
            }
        }

        private void finish() {
            if (!isAnswered()) {
                context.put(BODY, body);
                context.next();
            }
        }

        private void refuse(Problem problem) {
            body = Buffer.buffer();
            problem.send(context.response());
        }

        private boolean isAnswered() {
            return context.response().ended() || context.response().closed();
        }
    }
}
