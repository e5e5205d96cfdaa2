package dev.tidemark.subscription.definition;

import dev.tidemark.problem.ApiException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The producer settings that an admin may give. Others could load classes, read files, or give up order and durability. */
final class KafkaProperties {
    private static final String JAAS = "sasl.jaas.config";

    static final Set<String> SECRET = Set.of(JAAS, "ssl.keystore.key", "ssl.key.password");

    private static final Set<String> PLAIN = Set.of(
            "client.id",
            "compression.type",
            "security.protocol",
            "sasl.mechanism",
            "ssl.truststore.certificates",
            "ssl.keystore.certificate.chain",
            "ssl.endpoint.identification.algorithm");

    private static final Map<String, Integer> MAXIMA =
            Map.of("batch.size", 1 << 20, "linger.ms", 1000, "max.request.size", 16 << 20);

    private static final Set<String> MECHANISMS = Set.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");

    /** A JAAS line names a class to run, so only the two that take a name and a password pass. */
    private static final Pattern LOGIN = Pattern.compile(
            "org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule"
                    + "\\s+required(\\s+(username|password)\\s*=\\s*(\"([^\"\\\\\\r\\n]|\\\\.)*+\"|'([^'\\\\\\r\\n]|\\\\.)*+')){2}\\s*;");

    private KafkaProperties() {}

    /** In the order of their names. A null stays only where it clears a secret. */
    static Map<String, String> checked(Map<String, String> given) {
        var checked = new TreeMap<String, String>();
        given.forEach((name, value) -> {
            if (!SECRET.contains(name) && !PLAIN.contains(name) && !MAXIMA.containsKey(name)) {
                var known = Stream.of(SECRET, PLAIN, MAXIMA.keySet())
                        .flatMap(Set::stream)
                        .sorted();
                throw refusal(
                        name,
                        "is not a setting that may be given",
                        "Use: " + known.collect(Collectors.joining(", ")) + ".");
            }
            if (value != null) {
                checked.put(name, requireValid(name, value));
            } else if (SECRET.contains(name)) {
                checked.put(name, null);
            }
        });
        return checked;
    }

    private static String requireValid(String name, String value) {
        String text = value.strip();
        Integer most = MAXIMA.get(name);
        if (most != null && (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most)) {
            throw refusal(name, "is out of range", "Use a whole number up to " + most + ".");
        }
        if (name.equals("sasl.mechanism")) {
            String mechanism = text.toUpperCase(Locale.ROOT);
            if (!MECHANISMS.contains(mechanism)) {
                throw refusal(name, "is not supported", "Use PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
            }
            return mechanism;
        }
        if (name.equals(JAAS) && !LOGIN.matcher(text).matches()) {
            throw refusal(
                    name,
                    "is not a login by name and password",
                    "Write it like: org.apache.kafka.common.security.scram.ScramLoginModule required username=\"…\" password=\"…\";");
        }
        if (!SECRET.contains(name) && text.contains("PRIVATE KEY")) {
            throw refusal(name, "holds a private key, which would be shown", "Give the key as ssl.keystore.key.");
        }
        return SECRET.contains(name) ? value : text;
    }

    private static ApiException refusal(String name, String cause, String advice) {
        return ApiException.invalid("kafka.properties: " + name + " " + cause + ".", advice);
    }
}
