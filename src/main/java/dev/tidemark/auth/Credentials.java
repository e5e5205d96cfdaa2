package dev.tidemark.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.db.FallingAsleep;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Tells who a bearer credential belongs to, and remembers the answer so that most requests verify nothing. */
@Singleton
public class Credentials {
    private static final long REMEMBERED_BYTES = 32L << 20;

    private static final Duration REMEMBERED_FOR = Duration.ofMinutes(5);

    private final Cache<String, SecurityIdentity> verified = Caffeine.newBuilder()
            .maximumWeight(REMEMBERED_BYTES)
            .weigher((String credential, SecurityIdentity identity) -> 1000 + 3 * credential.length())
            .expireAfterWrite(REMEMBERED_FOR)
            .build();
    private final ApiKeys keys;
    private final EndUserTokens tokens;
    private final String adminKeyHash;

    Credentials(ApiKeys keys, EndUserTokens tokens, @ConfigProperty(name = "tidemark.admin-key") ConfigValue adminKey) {
        this.keys = keys;
        this.tokens = tokens;
        // The raw value, since the expanded one has lost a $ of each $$.
        this.adminKeyHash = Secrets.hash(adminKey.getRawValue().strip());
    }

    /** False once the credential has expired, or its key was withdrawn. Never blocks, so a stream can ask per page. */
    public boolean stillValid(Caller caller) {
        return !caller.hasExpired()
                && (caller.keyId() == null ? tokens.stillTrusts(caller) : !keys.isRevoked(caller.keyId()));
    }

    /** Ends a long answer whose caller is no longer valid. */
    public static ApiException lapsed() {
        return new ApiException(
                ErrorCode.UNAUTHENTICATED,
                "The credential has expired or was revoked.",
                "Connect again with a valid one, from your last token.");
    }

    @Nullable
    SecurityIdentity remembered(String credential) {
        var identity = verified.getIfPresent(credential);
        return identity != null && stillValid(identity.getPrincipal(Caller.class)) ? identity : null;
    }

    /** Blocks. */
    SecurityIdentity verify(String credential) {
        var caller = identify(credential);
        var identity = QuarkusSecurityIdentity.builder()
                .setPrincipal(caller)
                .addRoles(caller.role().granted())
                .build();
        verified.put(credential, identity);
        return identity;
    }

    /** A sleeping replica does not hear of revocations. */
    void forgetAll(@Observes FallingAsleep event) {
        verified.invalidateAll();
    }

    private Caller identify(String credential) {
        // Comparing hashes, the time taken says nothing about the key.
        if (Secrets.hash(credential).equals(adminKeyHash)) {
            return Caller.admin("admin");
        }
        if (credential.chars().filter(character -> character == '.').count() == 2) {
            return tokens.verify(credential);
        }
        Optional<Caller> holder = keys.find(credential);
        return holder.filter(this::stillValid).orElseThrow(() -> refusal(credential, holder));
    }

    private static ApiException refusal(String credential, Optional<Caller> holder) {
        if (Secrets.isSession(credential)) {
            return Sessions.ended();
        }
        return holder.filter(Caller::hasExpired)
                .map(expired -> new ApiException(
                        ErrorCode.UNAUTHENTICATED,
                        "The API key expired at " + expired.expiresAt() + ".",
                        "Ask an admin for a new one."))
                .orElseGet(() -> new ApiException(
                        ErrorCode.UNAUTHENTICATED,
                        "The API key is unknown or was revoked.",
                        "Check that it was copied whole, or ask an admin for a new one."));
    }
}
