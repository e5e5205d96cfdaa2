package dev.tidemark.feed.search;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Compares contexts as PostgreSQL's {@code @>} compares {@code jsonb}. */
final class Contexts {
    /** A context has up to 65,536 characters, which may all be one number, one name or brackets. */
    private static final ObjectMapper STORED = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private Contexts() {}

    /** One whose numbers no decimal can hold contains nothing. */
    static JsonNode read(byte[] stored) {
        try {
            return STORED.readTree(stored);
        } catch (IOException | NumberFormatException unreadable) {
            return STORED.missingNode();
        }
    }

    static boolean contains(JsonNode context, JsonNode wanted) {
        if (wanted.isObject()) {
            return context.isObject()
                    && wanted.properties().stream()
                            .allMatch(member -> contains(context.path(member.getKey()), member.getValue()));
        }
        if (wanted.isArray()) {
            return context.isArray()
                    && wanted.valueStream()
                            .allMatch(part -> context.valueStream().anyMatch(has -> contains(has, part)));
        }
        return (wanted.isNumber() && context.isNumber())
                ? wanted.decimalValue().compareTo(context.decimalValue()) == 0
                : wanted.equals(context);
    }

    /** Its strings, numbers and booleans, spelled alike where they are equal. A context has all those of one that it contains. */
    static List<String> scalars(JsonNode json) {
        var scalars = new ArrayList<String>();
        for (var rest = new ArrayDeque<>(List.of(json)); !rest.isEmpty(); ) {
            JsonNode next = rest.remove();
            next.forEach(rest::add);
            if (next.isValueNode()) {
                scalars.add(next.isNumber() ? Double.toString(next.doubleValue() + 0.0) : next.asText());
            }
        }
        return scalars;
    }
}
