package dev.tidemark.auth;

import static org.jose4j.jws.AlgorithmIdentifiers.HMAC_SHA256;
import static org.jose4j.jws.AlgorithmIdentifiers.HMAC_SHA384;
import static org.jose4j.jws.AlgorithmIdentifiers.HMAC_SHA512;
import static org.jose4j.jws.AlgorithmIdentifiers.NONE;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problems;
import dev.tidemark.problem.StartupRefusal;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jose4j.jwa.AlgorithmConstraints.ConstraintType;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumer;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.jwt.consumer.JwtContext;
import org.jose4j.keys.HmacKey;
import org.jspecify.annotations.Nullable;

/** Verifies end users' JWTs. */
@Singleton
class EndUserTokens {
    private static final int MIN_SECRET_BYTES = 32;
    private static final int CLOCK_SKEW_SECONDS = 60;
    private static final Map<Integer, String> REASONS = Map.of(
            ErrorCodes.EXPIRED, "it has expired",
            ErrorCodes.EXPIRATION_MISSING, "it has no exp claim",
            ErrorCodes.NOT_YET_VALID, "its nbf claim is in the future",
            ErrorCodes.ISSUER_INVALID, "its iss claim is not the configured issuer",
            ErrorCodes.ISSUER_MISSING, "it has no iss claim",
            ErrorCodes.AUDIENCE_INVALID, "its aud claim is not the configured audience",
            ErrorCodes.AUDIENCE_MISSING, "it has no aud claim",
            ErrorCodes.MALFORMED_CLAIM, "a claim is malformed");

    private final JwtConfig config;
    private final ObjectMapper json;
    private final @Nullable KeySet keySet;

    /** Null if neither a secret nor a key set is configured. */
    private final @Nullable JwtConsumer verifier;

    @Inject
    EndUserTokens(JwtConfig config, ObjectMapper json) {
        this(config, json, InstantSource.system());
    }

    EndUserTokens(JwtConfig config, ObjectMapper json, InstantSource clock) {
        this.config = config;
        this.json = json;
        // The raw value, since the expanded one has lost a $ of each $$.
        var secret = Optional.ofNullable(config.secret().getRawValue()).filter(text -> !text.isEmpty());
        if (secret.isPresent() && config.jwksUrl().isPresent()) {
            throw new StartupRefusal("TIDEMARK_JWT_SECRET and TIDEMARK_JWT_JWKS_URL are both set. Keep one.");
        }
        keySet = config.jwksUrl().map(url -> keySetAt(url, clock)).orElse(null);
        verifier = keySet != null
                ? claimChecks(config)
                        .setVerificationKeyResolver(keySet)
                        .setJwsAlgorithmConstraints(ConstraintType.BLOCK, NONE, HMAC_SHA256, HMAC_SHA384, HMAC_SHA512)
                        .build()
                : secret.map(text -> claimChecks(config)
                                .setVerificationKey(keyOf(text))
                                .setJwsAlgorithmConstraints(ConstraintType.PERMIT, HMAC_SHA256)
                                .build())
                        .orElse(null);
    }

    /** Blocks while it fetches the key set. */
    Caller verify(String token) {
        if (verifier == null) {
            throw refused("this service has neither TIDEMARK_JWT_JWKS_URL nor TIDEMARK_JWT_SECRET set");
        }
        try {
            return toCaller(verifier.process(token));
        } catch (InvalidJwtException invalid) {
            throw Problems.cause(invalid, ApiException.class)
                    .orElseGet(() -> refused(invalid.getErrorDetails().stream()
                            .map(error -> REASONS.get(error.getErrorCode()))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse("it is damaged, or not signed with the configured key")));
        } catch (MalformedClaimException | IOException malformed) {
            throw refused("a claim is malformed or repeated");
        }
    }

    /** False once the key that signed the caller's JWT has left the key set. Never blocks. */
    boolean stillTrusts(Caller caller) {
        return keySet == null || caller.signedBy() == null || keySet.holds(caller.signedBy());
    }

    @Scheduled(every = "30s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void refreshKeySet() {
        if (keySet != null) {
            keySet.refreshIfDue();
        }
    }

    private Caller toCaller(JwtContext token) throws MalformedClaimException, IOException {
        var verified = token.getJwtClaims();
        // A provider's key set also signs tokens for other people's applications.
        if (keySet != null && config.audience().isEmpty() && verified.hasAudience()) {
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
        return Caller.user(subject, Collections.unmodifiableMap(claims), expiresAt)
                .signedBy(token.getJoseObjects().get(0).getKey());
    }

    private static JwtConsumerBuilder claimChecks(JwtConfig config) {
        var checks = new JwtConsumerBuilder()
                .setRequireExpirationTime()
                .setAllowedClockSkewInSeconds(CLOCK_SKEW_SECONDS)
                // The length of its RSA keys is the provider's choice.
                .setRelaxVerificationKeyValidation();
        config.issuer().ifPresent(checks::setExpectedIssuer);
        config.audience()
                .ifPresentOrElse(
                        accepted -> checks.setExpectedAudience(accepted.toArray(String[]::new)),
                        checks::setSkipDefaultAudienceValidation);
        return checks;
    }

    private static HmacKey keyOf(String secret) {
        var bytes = secret.getBytes(StandardCharsets.UTF_8);
        if (bytes.length < MIN_SECRET_BYTES) {
            throw new StartupRefusal(
                    "TIDEMARK_JWT_SECRET is too short for HS256. Use at least " + MIN_SECRET_BYTES + " bytes.");
        }
        return new HmacKey(bytes);
    }

    private static KeySet keySetAt(String url, InstantSource clock) {
        if (!url.matches("https?://.+")) {
            throw new StartupRefusal("TIDEMARK_JWT_JWKS_URL is not a URL. Start it with https://.");
        }
        return new KeySet(url, clock);
    }

    private static ApiException refused(String reason) {
        return new ApiException(
                ErrorCode.UNAUTHENTICATED, "The JWT was refused: " + reason + ".", "Sign in again for a new one.");
    }
}
