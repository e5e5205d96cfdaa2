package dev.tidemark.subscription.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.problem.ApiException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A topic for each table, in Debezium's JSON envelope", requiredProperties = "bootstrapServers")
public record KafkaTarget(
        @Schema(examples = "kafka-1:9092,kafka-2:9092") String bootstrapServers,

        @Schema(description = "Topics are named prefix.schema.table. `tidemark` by default.")
        String topicPrefix,

        @Schema(description = "Whether keys and values carry their schema, as with Kafka Connect's `schemas.enable`")
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean schemas,

        @Schema(description = "As Debezium's `decimal.handling.mode`. `string` by default.")
        Decimals decimals,

        @Schema(
                description =
                        "Settings of the producer, from a fixed list. Secret ones are never shown, and stay if left out.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, String> properties) {

    @Schema(name = "KafkaDecimals")
    public enum Decimals {
        @JsonProperty("string")
        STRING,
        @JsonProperty("precise")
        PRECISE,
        @JsonProperty("double")
        DOUBLE
    }

    private static final Pattern SERVER = Pattern.compile("(?:\\w+://)?(\\[[0-9a-fA-F:.]+]|[\\w.-]+):(\\d{1,5})");
    private static final Pattern PREFIX = Pattern.compile("[\\w.-]{1,100}");

    public KafkaTarget {
        bootstrapServers =
                bootstrapServers == null ? "" : bootstrapServers.strip().replaceAll("\\s*,\\s*", ",");
        if (!Stream.of(bootstrapServers.split(",", -1)).allMatch(SERVER.asMatchPredicate())) {
            throw ApiException.invalid(
                    "kafka.bootstrapServers is not a list of host:port.", "Write it like kafka-1:9092,kafka-2:9092.");
        }
        topicPrefix = topicPrefix == null ? "tidemark" : topicPrefix.strip();
        if (!PREFIX.matcher(topicPrefix).matches()) {
            throw ApiException.invalid(
                    "kafka.topicPrefix cannot begin a topic's name.",
                    "Use 1 to 100 letters, digits, '_', '.' and '-'.");
        }
        decimals = decimals == null ? Decimals.STRING : decimals;
        properties = KafkaProperties.checked(properties == null ? Map.of() : properties);
    }

    public List<String> hosts() {
        return SERVER.matcher(bootstrapServers)
                .results()
                .map(server -> server.group(1))
                .toList();
    }

    KafkaTarget withoutSecrets() {
        var shown = new TreeMap<>(properties);
        shown.keySet().removeAll(KafkaProperties.SECRET);
        return new KafkaTarget(bootstrapServers, topicPrefix, schemas, decimals, shown);
    }

    @Override
    public String toString() {
        return bootstrapServers;
    }
}
