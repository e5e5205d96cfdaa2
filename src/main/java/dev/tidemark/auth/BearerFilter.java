package dev.tidemark.auth;

import dev.tidemark.problem.Problems;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Authenticates each request before it is routed. A remembered credential never leaves the event loop. */
@Singleton
public class BearerFilter {
    /** Filters run from the highest priority down. This is after Quarkus has set its anonymous default. */
    public static final int PRIORITY = 150;

    private static final String SCHEME = "Bearer ";

    private final Credentials credentials;
    private final boolean singleSignOn;

    BearerFilter(Credentials credentials, SignOnConfig signOn) {
        singleSignOn = signOn.issuer().isPresent();
        this.credentials = credentials;
    }

    void register(@Observes Filters filters) {
        filters.register(this::authenticate, PRIORITY);
    }

    private void authenticate(RoutingContext request) {
        var credential = credentialOf(request);
        if (credential == null && singleSignOn && isForTheApi(request)) {
            credential = Sessions.secretOf(request).orElse(null);
        }
        if (credential == null) {
            if (isForTheApi(request)) {
                Caller.missingCredential().problem().send(request.response());
            } else {
                request.next();
            }
        } else {
            authenticate(request, credential);
        }
    }

    private static boolean isForTheApi(RoutingContext request) {
        return request.normalizedPath().startsWith("/v1/");
    }

    private void authenticate(RoutingContext request, String credential) {
        var remembered = credentials.remembered(credential);
        if (remembered != null) {
            proceed(request, remembered);
            return;
        }
        request.vertx()
                .executeBlocking(() -> credentials.verify(credential), false)
                .onSuccess(identity -> proceed(request, identity))
                .onFailure(failure -> Problems.from(failure).send(request.response()));
    }

    private static void proceed(RoutingContext request, SecurityIdentity identity) {
        QuarkusHttpUser.setIdentity(identity, request);
        request.next();
    }

    private static @Nullable String credentialOf(RoutingContext request) {
        var header = request.request().getHeader(HttpHeaders.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? header.substring(SCHEME.length()).strip()
                : null;
    }
}
