package dev.tidemark.rules.condition;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a device gives for the params of a collection's subsets. */
public record Params(Map<String, Object> byName) {
    public static final Params NONE = new Params(Map.of());

    private static final int MAX_BYTES = 4096;
    private static final int MAX_VALUES = 200;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    /** Reads a JSON object. A member that is null counts as missing. */
    public static Params parse(@Nullable String json) {
        if (json == null || json.isBlank()) {
            return NONE;
        }
        if (json.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw tooLarge(MAX_BYTES + " bytes");
        }
        var byName = read(json);
        byName.values().removeIf(Objects::isNull);
        byName.forEach((name, value) -> {
            if (!InputValues.spread(value).allMatch(InputValues::isScalar)) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "The param \"" + name + "\" is an object, or a list that holds more than plain values.",
                        "Give a string, a number, a boolean or a list of them.");
            }
        });
        if (byName.values().stream().flatMap(InputValues::spread).count() > MAX_VALUES) {
            throw tooLarge(MAX_VALUES + " values");
        }
        return new Params(Map.copyOf(byName));
    }

    /** The params that a condition asks for, in its memberships too. */
    public static Set<String> namesIn(Condition condition) {
        return Stream.concat(Stream.of(condition), condition.memberships().map(Membership::where))
                .flatMap(each -> each.testsOf(Condition.Input.class))
                .filter(Condition.Input::param)
                .map(Condition.Input::name)
                .collect(Collectors.toSet());
    }

    /** The same text whatever the order and spacing that the device used. */
    public String json() {
        return StoredJson.write(new TreeMap<>(byName));
    }

    Condition bind(Condition condition) {
        return condition.mapTests(test -> {
            boolean negated = test instanceof Condition.Not;
            var inner = negated ? test.negated() : test;
            if (inner instanceof Condition.Input input && input.param()) {
                return negated ? valuesFor(input).failing() : valuesFor(input).holding();
            }
            if (inner instanceof Condition.In in) {
                var bound = in.where(bind(in.membership().where()));
                return negated ? bound.negated() : bound;
            }
            return test;
        });
    }

    private InputValues valuesFor(Condition.Input test) {
        Object given = byName.get(test.name());
        var values = InputValues.of(test, given);
        if (given != null && values.partlyUnknown()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The param \"" + test.name() + "\" is no " + test.column().type() + ".",
                    test.column().kind().advice());
        }
        return values;
    }

    private static Map<String, Object> read(String json) {
        try {
            return Objects.requireNonNullElseGet(
                    JSON.readValue(json, new TypeReference<Map<String, Object>>() {}), TreeMap::new);
        } catch (JsonProcessingException | NumberFormatException malformed) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "'params' is not a JSON object, or has a name twice.",
                    "Send an object such as {\"since\": \"2027-01-02\"}.");
        }
    }

    private static ApiException tooLarge(String limit) {
        return new ApiException(
                ErrorCode.TOO_LARGE,
                "'params' has more than " + limit + ".",
                "Keep a long list in a table, and test it with 'in'.");
    }
}
