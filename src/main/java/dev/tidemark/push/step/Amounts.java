package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.ValueKind;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Reads what a mutation adds to a column. */
public final class Amounts {
    private static final Pattern SCALED = Pattern.compile("numeric\\(\\d+(?:,(-?\\d+))?\\)");
    private static final Pattern FINITE = Pattern.compile("-?[\\d.]+");

    private Amounts() {}

    public static boolean isNumber(Column column) {
        return ValueKind.of(column).filter(ValueKind::isNumber).isPresent();
    }

    /** Refuses an amount that the column would round, since the sum would then not be that of the changes. */
    static BigDecimal read(Target target, Column column, String json) {
        if (!isNumber(column)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    target.describe(column.name()) + " is " + column.type() + ", and 'add' needs a number.",
                    "Write it with 'values'.");
        }
        String text = ValueKind.DECIMAL.ofInput(json.replaceAll("^\"|\"$", ""));
        var amount = text != null && FINITE.matcher(text).matches() ? new BigDecimal(text) : null;
        if (amount == null
                || (amount.signum() != 0 && amount.stripTrailingZeros().scale() > scale(column))) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The amount for " + target.describe(column.name()) + " is no finite number, or has more decimals"
                            + " than " + column.type() + " keeps.",
                    "Give a number, or a string of its digits.");
        }
        return amount;
    }

    private static int scale(Column column) {
        var declared = SCALED.matcher(column.type());
        if (declared.matches()) {
            return declared.group(1) == null ? 0 : Integer.parseInt(declared.group(1));
        }
        return column.form().path("kind").asText().startsWith("int")
                ? 0
                : column.form().path("scale").asInt(Integer.MAX_VALUE);
    }
}
