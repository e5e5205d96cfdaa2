package dev.tidemark.auth;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.io.IOException;
import java.security.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;
import org.jose4j.http.Get;
import org.jose4j.json.JsonUtil;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwx.JsonWebStructure;
import org.jose4j.keys.resolvers.JwksVerificationKeyResolver;
import org.jose4j.keys.resolvers.VerificationKeyResolver;
import org.jose4j.lang.JoseException;
import org.jose4j.lang.UnresolvableKeyException;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a sign-in service publishes. The library's own cache keeps them for as long as the service's
 * Cache-Control says, often a day, and a key that was withdrawn would sign valid tokens all that time.
 */
final class KeySet implements VerificationKeyResolver {
    private record Fetched(List<JsonWebKey> keys, Instant at) {}

    private static final Logger LOG = Logger.getLogger(KeySet.class);
    private static final Duration REFRESHED_AFTER = Duration.ofMinutes(4);
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(9);

    /** Anybody can send a token with an unknown key id, and each would cause a fetch. */
    private static final Duration BETWEEN_FETCHES = Duration.ofMillis(300);

    private static final int TIMEOUT_MILLIS = 5000;

    private final String url;
    private final InstantSource clock;
    private final Get http = new Get();
    private volatile Fetched fetched = new Fetched(List.of(), Instant.EPOCH);
    private Instant triedAt = Instant.EPOCH;
    private @Nullable String failure;

    KeySet(String url, InstantSource clock) {
        this.url = url;
        this.clock = clock;
        http.setRetries(0);
        http.setConnectTimeout(TIMEOUT_MILLIS);
        http.setReadTimeout(TIMEOUT_MILLIS);
    }

    /** Blocks while it fetches. An unknown key fetches the set again, so a rotation needs no wait. */
    @Override
    public Key resolveKey(JsonWebSignature token, List<JsonWebStructure> nesting) throws UnresolvableKeyException {
        try {
            return select(token, nesting);
        } catch (UnresolvableKeyException unknown) {
            String problem = fetch();
            if (problem != null) {
                throw new ApiException(
                        ErrorCode.UNAVAILABLE,
                        "The JWT key set cannot be fetched: " + problem + ".",
                        "Try again later.");
            }
            return select(token, nesting);
        }
    }

    /** Never blocks. */
    boolean holds(Key key) {
        return trusted().stream().anyMatch(published -> key.equals(published.getKey()));
    }

    /** Blocks. Called regularly, since open streams verify no token that would cause a fetch. */
    void refreshIfDue() {
        if (!fetched.keys().isEmpty() && isOlderThan(fetched.at(), REFRESHED_AFTER)) {
            fetch();
        }
    }

    private Key select(JsonWebSignature token, List<JsonWebStructure> nesting) throws UnresolvableKeyException {
        var resolver = new JwksVerificationKeyResolver(trusted());
        resolver.setDisambiguateWithVerifySignature(true);
        return resolver.resolveKey(token, nesting);
    }

    private List<JsonWebKey> trusted() {
        var last = fetched;
        return isOlderThan(last.at(), TRUSTED_FOR) ? List.of() : last.keys();
    }

    /** Returns why it failed, or null. */
    private synchronized @Nullable String fetch() {
        if (isOlderThan(triedAt, BETWEEN_FETCHES)) {
            try {
                failure = download();
            } catch (IOException | JoseException | ClassCastException cause) {
                if (failure == null) {
                    LOG.warnf("Cannot fetch TIDEMARK_JWT_JWKS_URL: %s", cause.getMessage());
                }
                failure = cause instanceof IOException
                        ? "TIDEMARK_JWT_JWKS_URL gives no answer, or an error"
                        : "TIDEMARK_JWT_JWKS_URL gives neither a key set nor an OpenID discovery document";
            }
            triedAt = clock.instant();
        }
        return failure;
    }

    private @Nullable String download() throws IOException, JoseException {
        String body = http.get(url).getBody();
        Map<String, Object> document = JsonUtil.parseJson(body);
        if (document.get("jwks_uri") instanceof String named) {
            if (!named.startsWith("https://") && !(named.startsWith("http://") && url.startsWith("http://"))) {
                return "the discovery document's jwks_uri is not an https URL";
            }
            body = http.get(named).getBody();
        }
        fetched = new Fetched(new JsonWebKeySet(body).getJsonWebKeys(), clock.instant());
        return null;
    }

    private boolean isOlderThan(Instant time, Duration age) {
        return time.plus(age).isBefore(clock.instant());
    }
}
