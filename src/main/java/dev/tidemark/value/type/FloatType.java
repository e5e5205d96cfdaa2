package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** {@code float4} and {@code float8}: JSON numbers as PostgreSQL prints them, and strings where not finite. */
final class FloatType extends ValueType {
    private static final String FORM = "a number within the type's range, or \"NaN\", \"Infinity\" or \"-Infinity\"";
    private static final BigDecimal HALF = new BigDecimal("0.5");
    private static final List<RoundingMode> NEAREST_FIRST =
            List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN);

    private final boolean single;

    FloatType(boolean single) {
        this.single = single;
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        return Decimals.tryWriteNumber(text, from, to, out);
    }

    @Override
    String sqlText(JsonInput input) {
        return Decimals.sqlText(input, FORM, text -> finite(input, text));
    }

    private String finite(JsonInput input, String text) {
        BigDecimal given = input.orRefuse(Decimals.parseSmall(text), FORM);
        String sign = text.startsWith("-") ? "-" : "";
        if (given.signum() == 0) {
            return sign + "0";
        }
        double magnitude = Math.abs(single ? (double) Float.parseFloat(text) : Double.parseDouble(text));
        if (magnitude == 0 || Double.isInfinite(magnitude)) {
            throw input.isNot(FORM);
        }
        return sign + print(shortestDecimal(magnitude));
    }

    /** The digits that PostgreSQL picks. Double.toString sometimes picks others, such as 1.0E23 and 4.9E-324. */
    private BigDecimal shortestDecimal(double value) {
        var exact = new BigDecimal(value);
        double below = single ? (double) Math.nextDown((float) value) : Math.nextDown(value);
        double gapAbove = single ? (double) Math.ulp((float) value) : Math.ulp(value);
        BigDecimal low = exact.add(new BigDecimal(below)).multiply(HALF);
        BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
        for (int digits = 1; ; digits++) {
            for (RoundingMode mode : NEAREST_FIRST) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
                    return candidate.stripTrailingZeros();
                }
            }
        }
    }

    private String print(BigDecimal value) {
        int exponent = value.precision() - value.scale() - 1;
        if (exponent >= -4 && exponent < (single ? 6 : 15)) {
            return value.toPlainString();
        }
        return new JsonBuffer(32)
                .appendAscii(value.movePointLeft(exponent).stripTrailingZeros().toPlainString())
                .appendAscii(exponent < 0 ? "e-" : "e+")
                .appendPadded(Math.abs(exponent), 2)
                .toString();
    }
}
