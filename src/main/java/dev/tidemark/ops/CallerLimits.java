package dev.tidemark.ops;

import dev.tidemark.auth.BearerFilter;
import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Keeps one caller from taking a replica away from the others. */
@Singleton
class CallerLimits {
    private final Map<String, Allowance> allowances = new ConcurrentHashMap<>();
    private final LongAdder open = new LongAdder();
    private final LimitsConfig limits;

    CallerLimits(LimitsConfig limits, MeterRegistry metrics) {
        this.limits = limits;
        metrics.gauge("tidemark.requests.open", open, LongAdder::sum);
    }

    void register(@Observes Filters filters) {
        filters.register(this::admit, BearerFilter.PRIORITY - 1);
    }

    @Scheduled(every = "1m")
    void forgetIdleCallers() {
        allowances.values().removeIf(allowance -> allowance.isUnused(System.nanoTime()));
    }

    private void admit(RoutingContext request) {
        if (request.user() == null) {
            request.next();
            return;
        }
        var caller = Caller.of(request);
        boolean user = caller.role() == Role.USER;
        boolean export = ExportFormat.of(request).isPresent();
        long now = System.nanoTime();
        var allowance = allowances.computeIfAbsent(
                caller.toString(),
                id -> new Allowance(
                        user ? limits.userRequestsPerSecond() : limits.keyRequestsPerSecond(),
                        user ? limits.userOpenRequests() : limits.keyOpenRequests(),
                        limits.exports(),
                        now));
        switch (allowance.enter(export, now)) {
            case ADMITTED -> proceed(request, allowance, export);
            case TOO_FAST ->
                refuse(
                        request,
                        "is sending requests too fast",
                        user ? "USER_REQUESTS_PER_SECOND" : "KEY_REQUESTS_PER_SECOND");
            case TOO_MANY_OPEN ->
                refuse(
                        request,
                        "has too many streams and requests open",
                        user ? "USER_OPEN_REQUESTS" : "KEY_OPEN_REQUESTS");
            case TOO_MANY_EXPORTS -> refuse(request, "has too many exports running", "EXPORTS");
        }
    }

    private void proceed(RoutingContext request, Allowance allowance, boolean export) {
        // A client that left while its credential was being verified would never reach the end handler.
        if (request.response().closed()) {
            allowance.leave(export);
            return;
        }
        open.increment();
        request.addEndHandler(ended -> {
            open.decrement();
            allowance.leave(export);
        });
        request.next();
    }

    private static void refuse(RoutingContext request, String reason, String setting) {
        var detail = "This caller " + reason + ". Wait and try again, or raise TIDEMARK_LIMITS_" + setting + ".";
        Problem.of(ErrorCode.RATE_LIMITED, detail).send(request.response());
    }
}
