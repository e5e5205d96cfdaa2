package dev.tidemark.auth;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sign-in to the console through an OpenID Connect provider. */
@ConfigMapping(prefix = "tidemark.oidc")
public interface SignOnConfig {
    /** The issuer URL of the provider at which people [sign in to the console](access.md#single-sign-on). */
    Optional<String> issuer();

    /** The console's client id at that provider. */
    Optional<String> clientId();

    /** That client's secret. */
    ConfigValue clientSecret();

    /** The group whose members are admins. Separate several by commas. */
    Optional<List<String>> adminGroup();

    /** The group whose members are auditors of every table. Separate several by commas. */
    Optional<List<String>> auditorGroup();

    /** The claim that lists a person's groups. Write a nested one as `realm_access/roles`. */
    @WithDefault("groups")
    String groupsClaim();

    /** The console's address as browsers see it. Unset, it is the request's host: by HTTP on loopback, and otherwise by HTTPS. */
    Optional<String> consoleUrl();

    /** How long after signing in a person must do so again, at the latest. */
    @WithDefault("PT12H")
    Duration sessionLength();
}
