package dev.tidemark.testing;

import io.smallrye.jwt.build.Jwt;
import java.time.Instant;
import java.util.Map;

/** The credentials that a service under test accepts. */
public final class TestTokens {
    public static final String ADMIN_KEY = "test-admin-key";
    public static final String JWT_SECRET = "a-secret-for-tests-that-is-long-enough";

    private TestTokens() {}

    public static String jwt(String subject, Map<String, ?> claims, Instant expiresAt) {
        return Jwt.claims(Map.<String, Object>copyOf(claims))
                .subject(subject)
                .expiresAt(expiresAt)
                .signWithSecret(JWT_SECRET);
    }
}
