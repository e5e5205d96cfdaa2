package dev.tidemark.subscription.definition;

import dev.tidemark.problem.ApiException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription stores apart from its definition, so that no answer, event or log line has it.
 *
 * @param former the signing secret before the last rotation
 * @param formerUntil the epoch second until which that one signs too
 */
public record OutletSecrets(
        @Nullable String signing, @Nullable String former, long formerUntil, Map<String, String> kafka) {
    public static final OutletSecrets NONE = new OutletSecrets(null, null, 0, Map.of());

    private static final String PREFIX = "whsec_";
    private static final Duration OVERLAP = Duration.ofDays(1);
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The secrets after a definition has replaced another. Those that it leaves out stay. */
    public OutletSecrets updatedBy(SubscriptionDefinition given, @Nullable SubscriptionDefinition before) {
        if (given.webhook() != null) {
            String own = given.webhook().secret();
            if (own == null) {
                return signing == null ? rotated() : this;
            }
            return own.equals(signing) ? this : signingWith(own);
        }
        if (given.kafka() == null) {
            return NONE;
        }
        // Keeping a password for other brokers would hand it to whoever runs them.
        boolean sameBrokers = before != null
                && before.kafka() != null
                && before.kafka().bootstrapServers().equals(given.kafka().bootstrapServers());
        var kept = new TreeMap<>(sameBrokers ? kafka : Map.<String, String>of());
        kept.putAll(given.kafka().properties());
        kept.keySet().retainAll(KafkaProperties.SECRET);
        kept.values().removeIf(Objects::isNull);
        return new OutletSecrets(null, null, 0, kept);
    }

    public OutletSecrets rotated() {
        var key = new byte[32];
        RANDOM.nextBytes(key);
        return signingWith(PREFIX + Base64.getEncoder().encodeToString(key));
    }

    public List<byte[]> signingKeys(Instant now) {
        return Stream.of(signing, now.getEpochSecond() < formerUntil ? former : null)
                .filter(Objects::nonNull)
                .map(OutletSecrets::decode)
                .toList();
    }

    static String requireSigningSecret(String secret) {
        int bytes = secret.matches(PREFIX + "([A-Za-z0-9+/]{4})*+([A-Za-z0-9+/]{3}=?|[A-Za-z0-9+/]{2}(==)?)?")
                ? decode(secret).length
                : 0;
        if (bytes < 24 || bytes > 64) {
            throw ApiException.invalid(
                    "webhook.secret is not whsec_ followed by 24 to 64 bytes in base64.",
                    "Leave it out to have one made.");
        }
        return secret;
    }

    @Override
    public String toString() {
        return "(secrets)";
    }

    private OutletSecrets signingWith(String secret) {
        return new OutletSecrets(secret, signing, Instant.now().plus(OVERLAP).getEpochSecond(), Map.of());
    }

    private static byte[] decode(String secret) {
        return Base64.getDecoder().decode(secret.substring(PREFIX.length()));
    }
}
