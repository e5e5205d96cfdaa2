package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A change to some options, as a JSON merge patch: a member that is left out stays, and a null one is cleared.
 *
 * @param cleared the names of the members that were null
 */
@JsonDeserialize(using = OptionsPatch.Reader.class)
public record OptionsPatch(TrackingOptions given, Set<String> cleared) {
    public static final OptionsPatch NONE = new OptionsPatch(TrackingOptions.DEFAULTS, Set.of());

    /** Binding straight to the record would make a null member look like a missing one. */
    static final class Reader extends JsonDeserializer<OptionsPatch> {
        @Override
        public OptionsPatch deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            JsonNode body = context.readTree(parser);
            return new OptionsPatch(
                    context.readTreeAsValue(body, TrackingOptions.class),
                    body.properties().stream()
                            .filter(member -> member.getValue().isNull())
                            .map(Map.Entry::getKey)
                            .collect(Collectors.toSet()));
        }
    }

    public TrackingOptions applyTo(TrackingOptions options) {
        return StoredJson.read(tree(options).setAll(json()).toString(), TrackingOptions.class);
    }

    public OptionsPatch without(String member) {
        return StoredJson.read(json().without(member).toString(), OptionsPatch.class);
    }

    boolean setsExcludeColumns() {
        return given.excludeColumns() != null || cleared.contains("excludeColumns");
    }

    /** Whether it changes nothing but how long and where history is kept. */
    public boolean onlyConcernsHistory() {
        return !equals(NONE)
                && json().without(Set.of("retention", "archiveAfter", "hold")).isEmpty();
    }

    @JsonValue
    ObjectNode json() {
        ObjectNode members = tree(given);
        cleared.forEach(members::putNull);
        return members;
    }

    private static ObjectNode tree(TrackingOptions options) {
        return StoredJson.read(StoredJson.write(options), ObjectNode.class);
    }
}
