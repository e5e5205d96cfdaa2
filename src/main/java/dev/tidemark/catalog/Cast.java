package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/**
 * What a change of type that lost nothing did to the JSON of a column's values.
 *
 * @param fromScale the number of decimals before a {@link Kind#RESCALED} cast
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Cast(Kind kind, int fromScale, int toScale) {
    public enum Kind {
        /** Both types spell the value alike, as bigint and numeric do. */
        SAME,
        /** Integers became strings, also inside an array. */
        QUOTED,
        UNQUOTED,
        RESCALED,
        /** A timestamp became the timestamptz of the same time in UTC. */
        ZONED,
        UNZONED
    }

    private static final Pattern INTEGER = Pattern.compile("-?\\d+");
    private static final Pattern QUOTED_INTEGER = Pattern.compile("\"(0|-?[1-9]\\d*)\"");
    private static final Pattern DECIMAL = Pattern.compile("\"-?\\d+(\\.\\d+)?\"");

    public static Cast of(Kind kind) {
        return new Cast(kind, 0, 0);
    }

    public Cast reversed() {
        return switch (kind) {
            case SAME -> this;
            case QUOTED -> of(Kind.UNQUOTED);
            case UNQUOTED -> of(Kind.QUOTED);
            case RESCALED -> new Cast(kind, toScale, fromScale);
            case ZONED -> of(Kind.UNZONED);
            case UNZONED -> of(Kind.ZONED);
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
        };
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
