package dev.tidemark.auth.signon;

import dev.tidemark.auth.Sessions;
import dev.tidemark.auth.SignOnConfig;
import dev.tidemark.problem.Problems;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The console's way in and out. These paths are for browsers, and are no part of the API. */
@Singleton
class SessionRoutes {
    private static final Logger LOG = Logger.getLogger(SessionRoutes.class);
    private static final String CONSOLE = "../";

    private final SignOnConfig config;
    private final ProviderSettings settings;
    private final Provider provider;
    private final People people;
    private final Sessions sessions;

    SessionRoutes(SignOnConfig config, ProviderSettings settings, Provider provider, People people, Sessions sessions) {
        this.config = config;
        this.settings = settings;
        this.provider = provider;
        this.people = people;
        this.sessions = sessions;
    }

    void register(@Observes Router router) {
        router.get(ProviderSettings.PATH).handler(this::describe);
        if (config.issuer().isPresent()) {
            router.get(ProviderSettings.PATH + "/start").handler(this::start);
            router.get(ProviderSettings.CALLBACK).handler(this::finish);
            router.post(ProviderSettings.PATH).handler(this::renew);
            router.delete(ProviderSettings.PATH).handler(this::end);
        }
    }

    private void describe(RoutingContext request) {
        boolean offered = config.issuer().isPresent();
        request.json(Map.of(
                "singleSignOn",
                offered,
                "started",
                offered && Sessions.secretOf(request).isPresent()));
    }

    private void start(RoutingContext request) {
        provider.signInUrl(request)
                .subscribe()
                .with(request::redirect, failure -> turnBack(request, "unreachable", failure));
    }

    private void finish(RoutingContext request) {
        // Quarkus would accept these tokens in place of a code, and so give a copied cookie a new session.
        if (provider.hasTokens(request)) {
            request.redirect(CONSOLE);
            return;
        }
        provider.identify(request)
                .chain(identity -> blocking(request, () -> people.of(identity).map(sessions::start)))
                .subscribe()
                .with(secret -> enter(request, secret), failure -> turnBack(request, "failed", failure));
    }

    private void enter(RoutingContext request, Optional<String> secret) {
        if (secret.isPresent()) {
            request.response().addCookie(cookie(request, secret.get(), config.sessionLength()));
            request.redirect(CONSOLE);
        } else {
            provider.forgetTokens(request);
            request.redirect(CONSOLE + "?signIn=no_group");
        }
    }

    private static void turnBack(RoutingContext request, String reason, Throwable failure) {
        var causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> Stream.ofNullable(cause.getMessage()))
                .distinct()
                .collect(Collectors.joining(": "));
        LOG.warnf("A sign-in to the console failed. %s", causes.replaceAll("\\p{Cc}", " "));
        request.redirect(CONSOLE + "?signIn=" + reason);
    }

    /** Asks the provider again, so that leaving a group or losing the account counts within an ID token's lifetime. */
    private void renew(RoutingContext request) {
        String secret = Sessions.secretOf(request).orElse(null);
        if (secret == null) {
            answer(request, Uni.createFrom().item(false));
            return;
        }
        answer(
                request,
                provider.identify(request)
                        .map(people::of)
                        .onFailure()
                        .recoverWithItem(Optional.empty())
                        .chain(person ->
                                blocking(request, () -> person.isPresent() && sessions.renew(secret, person.get())))
                        .invoke(renewed -> {
                            if (!renewed) {
                                forget(request);
                            }
                        }));
    }

    private void end(RoutingContext request) {
        Optional<String> secret = Sessions.secretOf(request);
        answer(
                request,
                blocking(request, () -> {
                            secret.ifPresent(sessions::end);
                            return true;
                        })
                        .invoke(() -> secret.ifPresent(ended -> forget(request))));
    }

    private void forget(RoutingContext request) {
        provider.forgetTokens(request);
        request.response().addCookie(cookie(request, "", Duration.ZERO));
    }

    private static void answer(RoutingContext request, Uni<Boolean> succeeded) {
        succeeded
                .subscribe()
                .with(
                        done -> {
                            if (done) {
                                request.response().setStatusCode(204).end();
                            } else {
                                Sessions.ended().problem().send(request.response());
                            }
                        },
                        failure -> Problems.from(failure).send(request.response()));
    }

    private Cookie cookie(RoutingContext request, String secret, Duration age) {
        return Cookie.cookie(Sessions.COOKIE, secret)
                .setPath(settings.prefix() + "/")
                .setMaxAge(age.toSeconds())
                .setHttpOnly(true)
                .setSecure(settings.isSecure(request))
                .setSameSite(CookieSameSite.STRICT);
    }

    private static <T> Uni<T> blocking(RoutingContext request, Callable<T> work) {
        return Uni.createFrom()
                .completionStage(
                        () -> request.vertx().executeBlocking(work, false).toCompletionStage());
    }
}
