package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonInput;
import java.math.BigDecimal;

/** {@code numeric}: a string with every digit, trailing zeros included. */
final class NumericType extends TextType {
    private static final String FORM = "a decimal number such as \"12.50\", or \"NaN\", \"Infinity\" or \"-Infinity\"";

    NumericType() {
        super(false);
    }

    @Override
    String sqlText(JsonInput input) {
        return Decimals.sqlText(input, FORM, text -> finite(input, text));
    }

    private static String finite(JsonInput input, String text) {
        BigDecimal value = input.orRefuse(Decimals.parse(text), FORM);
        return (value.signum() == 0 && value.scale() < 0 ? BigDecimal.ZERO : value).toPlainString();
    }
}
