package dev.tidemark.ops;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * CORS for the configured origins. Others get no CORS headers, which is all that a bearer API needs. Quarkus's filter
 * answers them 403 instead, and behind a proxy that ends TLS it takes the console's own origin for one of them.
 */
@Singleton
class CrossOrigin {
    private final Set<String> origins;

    CrossOrigin(StartConfig config) {
        this.origins = config.corsOrigins().orElse(List.of()).stream()
                .map(origin -> origin.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
                .collect(Collectors.toUnmodifiableSet());
    }

    void register(@Observes Filters filters) {
        if (!origins.isEmpty()) {
            filters.register(this::allow, HttpDefaults.PRIORITY + 1);
        }
    }

    private void allow(RoutingContext context) {
        var request = context.request();
        var origin = request.getHeader(HttpHeaders.ORIGIN);
        var headers = context.response().headers().add(HttpHeaders.VARY, "Origin");
        if (origin == null || !(origins.contains(origin) || origins.contains("*"))) {
            context.next();
            return;
        }
        headers.set(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                .set(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "*");
        if (!HttpMethod.OPTIONS.equals(request.method())) {
            context.next();
            return;
        }
        // The wildcard does not cover Authorization.
        headers.set(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, *")
                .set(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE")
                .set(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "7200");
        context.response().setStatusCode(204).end();
    }
}
