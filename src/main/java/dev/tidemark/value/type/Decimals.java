package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import dev.tidemark.value.json.JsonScanner;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers that callers send, and copies those that PostgreSQL prints. */
final class Decimals {
    // The limits of numeric. They also keep a short text such as 1e999999999 from being spelled out.
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_FRACTION_DIGITS = 16_383;
    private static final int MAX_LENGTH = MAX_WHOLE_DIGITS + MAX_FRACTION_DIGITS + 2;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,6})?");

    /** Generous for a type of at most 20 digits, and short enough for parsing to cost nothing. */
    private static final int MAX_SMALL_LENGTH = 400;

    private Decimals() {}

    static @Nullable BigDecimal parse(String text) {
        if (text.length() > MAX_LENGTH || !DECIMAL.matcher(text).matches()) {
            return null;
        }
        var value = new BigDecimal(text);
        return value.scale() <= MAX_FRACTION_DIGITS && value.precision() - value.scale() <= MAX_WHOLE_DIGITS
                ? value
                : null;
    }

    /** As {@link #parse}, for a type of fixed width. The result has no trailing zeros. */
    static @Nullable BigDecimal parseSmall(String text) {
        BigDecimal value = text.length() > MAX_SMALL_LENGTH ? null : parse(text);
        return value == null ? null : value.stripTrailingZeros();
    }

    /** PostgreSQL's spelling of NaN or an infinity, or null for any other text. */
    static @Nullable String nonFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "infinity", "+infinity", "inf", "+inf" -> "Infinity";
            case "-infinity", "-inf" -> "-Infinity";
            default -> null;
        };
    }

    /** Copies the text if it is a JSON number. */
    static boolean tryWriteNumber(byte[] text, int from, int to, JsonBuffer out) {
        if (JsonScanner.endOfNumber(text, from, to) != to) {
            return false;
        }
        out.append(text, from, to);
        return true;
    }

    /** Input text for a caller's number, which {@code finite} spells unless it is NaN or infinite. */
    static String sqlText(JsonInput input, String form, UnaryOperator<String> finite) {
        String text = input.numberOrString(form);
        String nonFinite = nonFinite(text);
        return nonFinite == null ? finite.apply(text) : nonFinite;
    }
}
