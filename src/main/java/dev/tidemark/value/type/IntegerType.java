package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.math.BigDecimal;

/** Whole numbers: JSON numbers up to 32 bits, and strings beyond, where JavaScript would round them. */
final class IntegerType extends ValueType {
    static final IntegerType INT4 = new IntegerType("-2147483648", "2147483647", false);
    static final IntegerType INT8 = new IntegerType("-9223372036854775808", "9223372036854775807", true);
    static final IntegerType UNSIGNED = new IntegerType("0", "18446744073709551615", true);

    private final BigDecimal min;
    private final BigDecimal max;
    private final boolean quoted;
    private final String form;

    private IntegerType(String min, String max, boolean quoted) {
        this.min = new BigDecimal(min);
        this.max = new BigDecimal(max);
        this.quoted = quoted;
        this.form = "a whole number from " + min + " to " + max + ", as a number or a string of digits";
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        if (quoted) {
            out.appendString(text, from, to);
            return true;
        }
        return Decimals.tryWriteNumber(text, from, to, out);
    }

    @Override
    String sqlText(JsonInput input) {
        BigDecimal value = Decimals.parseSmall(input.numberOrString(form));
        if (value == null || value.scale() > 0 || value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw input.isNot(form);
        }
        return value.toPlainString();
    }
}
