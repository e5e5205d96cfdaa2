package dev.tidemark.ops;

import dev.tidemark.auth.BearerFilter;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;

/** Bounds the large request bodies in memory at once: each may be within the limit, and together fill the heap. */
@Singleton
class BodyBudget {
    /** Everyday requests stay below this, so large uploads cannot crowd them out. */
    private static final int LARGE_KB = 256;

    /** A parsed body takes about ten times its size, and answers need room too. */
    private static final int HEAP_SHARE = 25;

    private final Semaphore freeKb;

    BodyBudget(LimitsConfig limits) {
        long bytes = Math.max(limits.bodySize().asLongValue(), Runtime.getRuntime().maxMemory() / HEAP_SHARE);
        this.freeKb = new Semaphore((int) Math.min(bytes >> 10, Integer.MAX_VALUE));
    }

    void register(@Observes Filters filters) {
        filters.register(this::admit, BearerFilter.PRIORITY - 2);
    }

    private void admit(RoutingContext request) {
        int kb = (int) (HttpDefaults.contentLength(request.request().headers(), 0) >> 10);
        if (kb < LARGE_KB || request.user() == null) {
            request.next();
        } else if (freeKb.tryAcquire(kb)) {
            request.addEndHandler(ended -> freeKb.release(kb));
            request.next();
        } else {
            Problem.of(ErrorCode.UNAVAILABLE, "This replica is busy with other large bodies. Try again shortly.")
                    .send(request.response());
        }
    }
}
