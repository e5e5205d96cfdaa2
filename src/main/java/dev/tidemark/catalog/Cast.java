package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tidemark.value.type.ValueType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a change of type that lost nothing did to the JSON of a column's values.
 *
 * @param fromScale the number of decimals before a {@link Kind#RESCALED} cast
 * @param replacements of a {@link Kind#REPLACED} cast, from JSON to JSON
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Cast(
        Kind kind, int fromScale, int toScale, @Nullable SortedMap<String, String> replacements) {
    public enum Kind {
        /** Both types spell the value alike, as bigint and numeric do. */
        SAME,
        /** Integers became strings, also inside an array. */
        QUOTED,
        UNQUOTED,
        RESCALED,
        /** A timestamp became the timestamptz of the same time in UTC. */
        ZONED,
        UNZONED,
        /** A date became the timestamp of its midnight. */
        TIMED,
        UNTIMED,
        /** A real became a double precision, which shows more of its digits. */
        WIDENED,
        NARROWED,
        /** Some values became others, as a renamed label does, also inside an array. */
        REPLACED
    }

    private static final Pattern INTEGER = Pattern.compile("-?\\d+");
    private static final Pattern QUOTED_INTEGER = Pattern.compile("\"(0|-?[1-9]\\d*)\"");
    private static final Pattern DECIMAL = Pattern.compile("\"-?\\d+(\\.\\d+)?\"");
    private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final String MIDNIGHT = "T00:00:00\"";
    private static final ValueType FLOAT4 = type("float4");
    private static final ValueType FLOAT8 = type("float8");

    public static Cast of(Kind kind) {
        return new Cast(kind, 0, 0, null);
    }

    public static Cast rescaling(int fromScale, int toScale) {
        return new Cast(Kind.RESCALED, fromScale, toScale, null);
    }

    public static Cast replacing(Map<String, String> replacements) {
        return new Cast(Kind.REPLACED, 0, 0, new TreeMap<>(replacements));
    }

    public Cast reversed() {
        return switch (kind) {
            case SAME -> this;
            case QUOTED -> of(Kind.UNQUOTED);
            case UNQUOTED -> of(Kind.QUOTED);
            case RESCALED -> rescaling(toScale, fromScale);
            case ZONED -> of(Kind.UNZONED);
            case UNZONED -> of(Kind.ZONED);
            case TIMED -> of(Kind.UNTIMED);
            case UNTIMED -> of(Kind.TIMED);
            case WIDENED -> of(Kind.NARROWED);
            case NARROWED -> of(Kind.WIDENED);
            case REPLACED ->
                replacing(Objects.requireNonNull(replacements).entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey)));
        };
    }

    /** Null, NaN, the infinities and a value that the other type cannot hold stay as they are. */
    public String apply(String json) {
        return switch (kind) {
            case SAME -> json;
            case QUOTED -> quoted(json);
            case UNQUOTED -> unquoted(json);
            case RESCALED -> rescaled(json);
            case ZONED -> json.contains("T") ? json.substring(0, json.length() - 1) + "Z\"" : json;
            case UNZONED -> json.replace("Z", "");
            case TIMED ->
                json.equals("null") || json.endsWith("infinity\"")
                        ? json
                        : json.substring(0, json.length() - 1) + MIDNIGHT;
            case UNTIMED -> json.replace(MIDNIGHT, "\"");
            case WIDENED ->
                isNumber(json) ? FLOAT8.canonicalJson(Double.toString((double) Float.parseFloat(json))) : json;
            case NARROWED -> isNumber(json) && isReal(Double.parseDouble(json)) ? FLOAT4.canonicalJson(json) : json;
            case REPLACED -> replaced(json, Objects.requireNonNull(replacements));
        };
    }

    private static boolean isNumber(String json) {
        return !json.startsWith("\"") && !json.equals("null");
    }

    private static boolean isReal(double value) {
        return (double) (float) value == value;
    }

    private static String replaced(String json, Map<String, String> replacements) {
        return json.startsWith("[")
                ? STRING.matcher(json)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(replacements.getOrDefault(found.group(), found.group())))
                : replacements.getOrDefault(json, json);
    }

    private static ValueType type(String kind) {
        return ValueType.of(JsonNodeFactory.instance.objectNode().put("kind", kind));
    }

    private static String quoted(String json) {
        if (json.startsWith("[")) {
            return INTEGER.matcher(json).replaceAll("\"$0\"");
        }
        return json.equals("null") ? json : '"' + json + '"';
    }

    private static String unquoted(String json) {
        var integers = QUOTED_INTEGER.matcher(json);
        if (json.startsWith("[")) {
            return integers.replaceAll("$1");
        }
        return integers.matches() ? integers.group(1) : json;
    }

    private String rescaled(String json) {
        if (!DECIMAL.matcher(json).matches()) {
            return json;
        }
        var value = new BigDecimal(json.substring(1, json.length() - 1)).stripTrailingZeros();
        return value.scale() > toScale ? json : '"' + value.setScale(toScale).toPlainString() + '"';
    }
}
