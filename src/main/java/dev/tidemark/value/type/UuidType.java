package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonInput;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** {@code uuid}: lower case with hyphens, from any spelling that PostgreSQL takes. */
final class UuidType extends TextType {
    private static final String FORM = "a UUID such as \"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11\"";
    private static final Pattern GROUPS = Pattern.compile("\\p{XDigit}{4}(-?\\p{XDigit}{4}){7}");

    UuidType() {
        super(false);
    }

    @Override
    String sqlText(JsonInput input) {
        String text = input.string(FORM).strip();
        if (text.startsWith("{") && text.endsWith("}")) {
            text = text.substring(1, text.length() - 1);
        }
        if (!GROUPS.matcher(text).matches()) {
            throw input.isNot(FORM);
        }
        String digits = text.replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32))
                .toString();
    }
}
