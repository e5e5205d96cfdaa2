package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * {@code money}: a decimal in a string. In every locale the digits of its text are the stored count of minor units,
 * so only the database's scale, and not the writer's, places the point.
 */
final class MoneyType extends StyledType {
    private final int scale;
    private final String inputPoint;
    private final BigDecimal min;
    private final BigDecimal max;

    MoneyType(int scale, String inputPoint) {
        this.scale = scale;
        this.inputPoint = inputPoint;
        this.min = BigDecimal.valueOf(Long.MIN_VALUE, scale);
        this.max = BigDecimal.valueOf(Long.MAX_VALUE, scale);
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        String amount = amount(text, from, to);
        if (amount == null) {
            return false;
        }
        out.append('"').appendAscii(amount).append('"');
        return true;
    }

    private @Nullable String amount(byte[] text, int from, int to) {
        // Counted downwards, because the lowest amount has no positive twin.
        long negatedUnits = 0;
        boolean negative = false;
        boolean sawDigit = false;
        for (int at = from; at < to; at++) {
            if (Bytes.isDigit(text[at])) {
                int digit = text[at] - '0';
                if (negatedUnits < (Long.MIN_VALUE + digit) / 10) {
                    return null;
                }
                negatedUnits = negatedUnits * 10 - digit;
                sawDigit = true;
            }
            negative |= text[at] == '-' || text[at] == '(';
        }
        BigDecimal negated = BigDecimal.valueOf(negatedUnits, scale);
        return sawDigit ? (negative ? negated : negated.negate()).toPlainString() : null;
    }

    @Override
    String sqlText(JsonInput input) {
        String form = "an amount with at most " + scale + " decimals and no currency sign, as a string or a number";
        return input.orRefuse(sqlTextOfBound(input.numberOrString(form)), form);
    }

    @Override
    @Nullable
    String inDefaultStyle(byte[] text) {
        return amount(text, 0, text.length);
    }

    @Override
    @Nullable
    String sqlTextOfBound(String bound) {
        BigDecimal value = Decimals.parseSmall(bound.strip());
        if (value == null || value.scale() > scale || value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            return null;
        }
        return value.setScale(scale).toPlainString().replace(".", inputPoint);
    }
}
