package dev.tidemark.auth.signon;

import io.quarkus.oidc.runtime.OidcAuthenticationMechanism;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.oidc.runtime.TenantConfigBean;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

/** The steps of the authorization code flow, which Quarkus OIDC takes. It keeps the provider's tokens in cookies of its own. */
@ApplicationScoped
class Provider {
    private static final String GROUPS_SCOPE = "groups";

    private final OidcAuthenticationMechanism oidc;
    private final IdentityProviderManager identities;
    private final TenantConfigBean tenants;
    private final ProviderSettings settings;

    Provider(
            OidcAuthenticationMechanism oidc,
            IdentityProviderManager identities,
            TenantConfigBean tenants,
            ProviderSettings settings) {
        this.oidc = oidc;
        this.identities = identities;
        this.tenants = tenants;
        this.settings = settings;
    }

    /** Where to send the browser. Some providers tell groups only under a scope, which the others would refuse as unknown. */
    Uni<String> signInUrl(RoutingContext request) {
        forgetTokens(request);
        return oidc.getChallenge(request).map(challenge -> {
            // Its only header is Location.
            String url = challenge.getHeaders().values().iterator().next();
            List<String> scopes = tenants.getDynamicTenant(
                            settings.tenant(request).tenantId().orElseThrow())
                    .getOidcMetadata()
                    .getSupportedScopes();
            return scopes != null && scopes.contains(GROUPS_SCOPE)
                    ? url.replaceFirst("&scope=[^&]*", "$0+" + GROUPS_SCOPE)
                    : url;
        });
    }

    /** Redeems the request's code, or checks its tokens and refreshes them if they have expired. Fails if it has neither. */
    Uni<SecurityIdentity> identify(RoutingContext request) {
        return oidc.authenticate(request, identities)
                .onItem()
                .ifNull()
                .failWith(() -> new AuthenticationFailedException("The browser has no sign-in under way"));
    }

    boolean hasTokens(RoutingContext request) {
        return !tokenCookies(request).isEmpty();
    }

    void forgetTokens(RoutingContext request) {
        tokenCookies(request).forEach(name -> OidcUtils.removeCookie(request, settings.tenant(request), name));
    }

    private static List<String> tokenCookies(RoutingContext request) {
        return request.request().cookies().stream()
                .map(Cookie::getName)
                .filter(name -> name.startsWith(OidcUtils.SESSION_COOKIE_NAME))
                .toList();
    }
}
