package dev.tidemark.auth;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problems;
import dev.tidemark.problem.StartupRefusal;
import io.smallrye.jwt.algorithm.SignatureAlgorithm;
import io.smallrye.jwt.auth.principal.DefaultJWTTokenParser;
import io.smallrye.jwt.auth.principal.JWTAuthContextInfo;
import io.smallrye.jwt.auth.principal.ParseException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.crypto.spec.SecretKeySpec;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;

/** Verifies end users' JWTs. Blocks while it fetches the key set. */
@Singleton
class EndUserTokens {
    private static final int MIN_SECRET_BYTES = 32;
    private static final int KEY_SET_MINUTES = 5;
    private static final Map<Integer, String> REASONS = Map.of(
            ErrorCodes.EXPIRED, "it has expired",
            ErrorCodes.EXPIRATION_MISSING, "it has no exp claim",
            ErrorCodes.NOT_YET_VALID, "its nbf claim is in the future",
            ErrorCodes.ISSUER_INVALID, "its iss claim is not the configured issuer",
            ErrorCodes.ISSUER_MISSING, "it has no iss claim",
            ErrorCodes.AUDIENCE_INVALID, "its aud claim is not the configured audience",
            ErrorCodes.AUDIENCE_MISSING, "it has no aud claim");

    private final DefaultJWTTokenParser parser = new DefaultJWTTokenParser();
    private final JWTAuthContextInfo expected = new JWTAuthContextInfo();
    private final JwtConfig config;
    private final ObjectMapper json;
    private final Optional<String> secret;

    EndUserTokens(JwtConfig config, ObjectMapper json) {
        this.config = config;
        this.json = json;
        // The raw value, since the expanded one has lost a $ of each $$.
        this.secret = Optional.ofNullable(config.secret().getRawValue()).filter(text -> !text.isEmpty());
        if (secret.isPresent() && config.jwksUrl().isPresent()) {
            throw new StartupRefusal("TIDEMARK_JWT_SECRET and TIDEMARK_JWT_JWKS_URL are both set. Keep one.");
        }
        secret.ifPresent(this::useSecret);
        config.jwksUrl().ifPresent(this::useKeySet);
        config.issuer().ifPresent(expected::setIssuedBy);
        config.audience().ifPresent(expected::setExpectedAudience);
        expected.setRequireNamedPrincipal(false);
        expected.setMaxTimeToLiveSecs(-1L); // Makes iat optional.
    }

    Caller verify(String token) {
        if (secret.isEmpty() && config.jwksUrl().isEmpty()) {
            throw refused("this service has neither TIDEMARK_JWT_JWKS_URL nor TIDEMARK_JWT_SECRET set");
        }
        try {
            return toCaller(parser.parse(token, expected).getJwtClaims());
        } catch (ParseException invalid) {
            if (config.jwksUrl().isPresent()
                    && Problems.cause(invalid, IOException.class).isPresent()) {
                throw new ApiException(
                        ErrorCode.UNAVAILABLE, "The JWT key set cannot be fetched.", "Try again shortly.", invalid);
            }
            throw refused(Problems.cause(invalid, InvalidJwtException.class).stream()
                    .flatMap(failure -> failure.getErrorDetails().stream())
                    .map(error -> REASONS.get(error.getErrorCode()))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse("it is damaged, or not signed with the configured key"));
        } catch (MalformedClaimException | IOException malformed) {
            throw refused("a claim is malformed or repeated");
        }
    }

    private Caller toCaller(JwtClaims verified) throws MalformedClaimException, IOException {
        // A provider's key set also signs tokens for other people's applications.
        if (config.jwksUrl().isPresent() && config.audience().isEmpty() && verified.hasAudience()) {
            throw refused("it names an audience, and TIDEMARK_JWT_AUDIENCE is not set");
        }
        // Read again from the text, since the verifier rounds decimals.
        var claims = json.readValue(verified.getRawJson(), new TypeReference<Map<String, Object>>() {});
        if (!(claims.get("sub") instanceof String subject) || subject.isBlank() || subject.indexOf('\0') >= 0) {
            throw refused("it has no sub claim that names the user");
        }
        var expiresAt = Instant.ofEpochMilli(verified.getExpirationTime().getValueInMillis());
        // The verifier allows a minute of clock skew, which suits nbf but would outlast exp.
        if (!expiresAt.isAfter(Instant.now())) {
            throw refused("it has expired");
        }
        return Caller.user(subject, Collections.unmodifiableMap(claims), expiresAt);
    }

    private void useSecret(String text) {
        var bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length < MIN_SECRET_BYTES) {
            throw new StartupRefusal(
                    "TIDEMARK_JWT_SECRET is too short for HS256. Use at least " + MIN_SECRET_BYTES + " bytes.");
        }
        expected.setSecretVerificationKey(new SecretKeySpec(bytes, "HmacSHA256"));
        expected.setSignatureAlgorithm(Set.of(SignatureAlgorithm.HS256));
    }

    private void useKeySet(String url) {
        if (!url.matches("https?://.+")) {
            throw new StartupRefusal("TIDEMARK_JWT_JWKS_URL is not a URL. Start it with https://.");
        }
        expected.setPublicKeyLocation(url);
        expected.setSignatureAlgorithm(EnumSet.complementOf(
                EnumSet.of(SignatureAlgorithm.HS256, SignatureAlgorithm.HS384, SignatureAlgorithm.HS512)));
        expected.setJwksRefreshInterval(KEY_SET_MINUTES);
        // An unknown key id fetches the set again, so a rotation needs no wait. The client spaces out such fetches.
        expected.setForcedJwksRefreshInterval(0);
    }

    private static ApiException refused(String reason) {
        return new ApiException(
                ErrorCode.UNAUTHENTICATED, "The JWT was refused: " + reason + ".", "Sign in again for a new one.");
    }
}
