package dev.tidemark.auth;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.ConfigValue;
import java.util.Optional;
import java.util.Set;

/** How end users' JWTs are verified. */
@ConfigMapping(prefix = "tidemark.jwt")
public interface JwtConfig {
    /** The URL of the key set that signs end users' JWTs, or of the OpenID discovery document that names it. */
    Optional<String> jwksUrl();

    /** The HS256 secret that signs end users' JWTs, of at least 32 bytes. Set this or the key set. */
    ConfigValue secret();

    /** The `iss` that a JWT must have. */
    Optional<String> issuer();

    /** The accepted values of `aud`, separated by commas. */
    Optional<Set<String>> audience();
}
