package dev.tidemark.auth;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * People's sessions in the console. The provider's tokens in an encrypted cookie would do as a credential, but a copy of
 * that cookie would outlast signing out. So a session is a stored key: every replica knows it, and revoking it ends its streams.
 */
@Singleton
public class Sessions {
    public static final String COOKIE = "tidemark_session";

    private final Database database;
    private final ApiKeys keys;
    private final AdminEvents events;
    private final Duration length;

    Sessions(Database database, ApiKeys keys, AdminEvents events, SignOnConfig config) {
        this.database = database;
        this.keys = keys;
        this.events = events;
        length = config.sessionLength();
    }

    /**
     * The secret in the request's cookie, if the console sent the request. {@code SameSite} alone would let in the pages of
     * a sibling domain. No page of another origin can add a header to a request with cookies, since CORS never allows them here.
     */
    public static Optional<String> secretOf(RoutingContext request) {
        return Optional.ofNullable(request.request().getCookie(COOKIE))
                .filter(cookie -> request.request().headers().contains("X-Requested-With"))
                .map(Cookie::getValue)
                .filter(Secrets::isSession);
    }

    public static ApiException ended() {
        return new ApiException(ErrorCode.UNAUTHENTICATED, "The session has ended.", "Sign in again.");
    }

    /** Returns the secret for the cookie. */
    public String start(Person person) {
        var secret = Secrets.newSession();
        var endsAt = Instant.now().plus(length);
        var key = StoredKey.of(
                new KeyRequest(null, person.role(), null, null, null),
                secret,
                0,
                Collections.min(List.of(person.vouchedUntil(), endsAt)));
        key.name = person.name();
        key.sessionEndsAt = endsAt;
        return database.catalogTransaction(connection -> {
            StoredKey.delete("sessionEndsAt < ?1", Instant.now());
            key.persist();
            var details = Map.of("subject", person.subject(), "role", person.role());
            events.record(connection, key.toCaller(), "session.start", key.id.toString(), details);
            return secret;
        });
    }

    /** Gives a session the person's present role and a later expiry. False if it has ended. */
    public boolean renew(String secret, Person person) {
        return database.autoCommit(connection -> Sql.update(
                        connection,
                        """
                        update tidemark.api_key set role = ?, expires_at = least(?::timestamptz, session_ends_at)
                         where secret_hash = ? and name = ? and session_ends_at > ?::timestamptz""",
                        person.role().name(),
                        person.vouchedUntil(),
                        Secrets.hash(secret),
                        person.name(),
                        Instant.now()))
                > 0;
    }

    public void end(String secret) {
        database.catalogTransaction(connection -> {
                    Optional<StoredKey> found =
                            StoredKey.find("secretHash", Secrets.hash(secret)).firstResultOptional();
                    if (found.isPresent() && StoredKey.delete("id", found.get().id) > 0) {
                        events.record(
                                connection,
                                found.get().toCaller(),
                                "session.end",
                                found.get().id.toString(),
                                null);
                    }
                    return found;
                })
                .ifPresent(key -> keys.noteRevoked(key.id));
    }
}
