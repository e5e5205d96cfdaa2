package dev.tidemark.auth.signon;

import dev.tidemark.auth.Secrets;
import dev.tidemark.auth.SignOnConfig;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.oidc.OidcRequestContext;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.TenantConfigResolver;
import io.quarkus.oidc.runtime.OidcTenantConfig.ApplicationType;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sets Quarkus OIDC up, for the paths under {@code /session} alone. Set up through properties, it would call the provider
 * at start-up, and look at every request of the API.
 */
@Singleton
class ProviderSettings implements TenantConfigResolver {
    static final String PATH = "/session";
    static final String CALLBACK = PATH + "/callback";

    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    private final SignOnConfig config;
    private final Optional<URI> consoleUrl;
    private final Map<Boolean, OidcTenantConfig> bySecure = new ConcurrentHashMap<>();

    ProviderSettings(SignOnConfig config) {
        this.config = config;
        consoleUrl = config.consoleUrl().map(text -> url("CONSOLE_URL", text));
    }

    void check(@Observes StartupEvent event) {
        if (config.issuer().isEmpty()) {
            return;
        }
        url("ISSUER", config.issuer().get());
        if (config.clientId().isEmpty() || clientSecret().isEmpty()) {
            throw new StartupRefusal(
                    "TIDEMARK_OIDC_ISSUER needs TIDEMARK_OIDC_CLIENT_ID and TIDEMARK_OIDC_CLIENT_SECRET.");
        }
        if (config.adminGroup().isEmpty() && config.auditorGroup().isEmpty()) {
            throw new StartupRefusal(
                    "Nobody could sign in. Set TIDEMARK_OIDC_ADMIN_GROUP, TIDEMARK_OIDC_AUDITOR_GROUP or both.");
        }
    }

    @Override
    public Uni<OidcTenantConfig> resolve(RoutingContext request, OidcRequestContext<OidcTenantConfig> blocking) {
        return config.issuer().isPresent() && request.normalizedPath().startsWith(PATH)
                ? Uni.createFrom().item(tenant(request))
                : Uni.createFrom().nullItem();
    }

    OidcTenantConfig tenant(RoutingContext request) {
        return bySecure.computeIfAbsent(isSecure(request), this::tenant);
    }

    /** The request's own scheme is no guide, since a proxy ends TLS. */
    boolean isSecure(RoutingContext request) {
        return consoleUrl
                .map(url -> url.getScheme().equals("https"))
                .orElseGet(
                        () -> !LOOPBACK.contains(request.request().authority().host()));
    }

    /** What a proxy puts before every path. Empty, or with a slash at its start only. */
    String prefix() {
        return consoleUrl.map(URI::getRawPath).orElse("");
    }

    private OidcTenantConfig tenant(boolean secure) {
        return OidcTenantConfig.authServerUrl(
                        url("ISSUER", config.issuer().orElseThrow()).toString())
                .tenantId(secure ? "https" : "http")
                .applicationType(ApplicationType.WEB_APP)
                .clientId(config.clientId().orElseThrow().strip())
                .credentials(clientSecret())
                .token()
                .subjectRequired()
                .refreshExpired()
                .end()
                .authentication()
                .scopes("profile", "email")
                .pkceRequired()
                .nonceRequired()
                // Given a short client secret, each replica would make up its own, and none could finish another's
                // sign-in.
                .stateSecret(Secrets.hash("state " + clientSecret()))
                .stateCookieAge(Duration.ofMinutes(15))
                // Many providers keep names and groups out of the ID token.
                .userInfoRequired()
                .forwardParams("prompt")
                .redirectPath(consoleUrl.map(URI::toString).orElse("") + CALLBACK)
                .removeRedirectParameters(false)
                .forceRedirectHttpsScheme(secure)
                .cookieForceSecure(secure)
                .cookiePath(prefix() + PATH)
                .sessionAgeExtension(config.sessionLength())
                .end()
                .build();
    }

    /** The raw value, since the expanded one has lost a $ of each $$. */
    private String clientSecret() {
        return Objects.requireNonNullElse(config.clientSecret().getRawValue(), "")
                .strip();
    }

    private static URI url(String setting, String typed) {
        String text = typed.strip().replaceFirst("(/\\.well-known/openid-configuration|/+)$", "");
        try {
            var url = new URI(text);
            if (url.getRawAuthority() != null && text.matches("https?://[^?#]+")) {
                return url;
            }
        } catch (URISyntaxException malformed) {
            // Refused below.
        }
        throw new StartupRefusal(
                "TIDEMARK_OIDC_" + setting + " must be a URL such as https://example.com, not " + typed);
    }
}
