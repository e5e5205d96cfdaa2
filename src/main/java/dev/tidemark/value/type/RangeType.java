package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ranges and multiranges: their PostgreSQL text, with the bounds as under UTC and the default styles. */
final class RangeType extends ValueType {
    private static final String EMPTY = "empty";

    private final ValueType subtype;
    private final boolean multirange;
    private final boolean printsBySettings;

    RangeType(ValueType subtype, boolean multirange) {
        this.subtype = subtype;
        this.multirange = multirange;
        this.printsBySettings = subtype.printsBySettings();
    }

    @Override
    public boolean dependsOnSearchPath() {
        return subtype.dependsOnSearchPath();
    }

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        if (printsBySettings) {
            out.appendString(defaultText(Bytes.string(text, from, to)));
        } else {
            out.appendString(text, from, to);
        }
        return true;
    }

    @Override
    String sqlText(JsonInput input) {
        String form =
                (multirange ? "a multirange such as \"{[1,3),[5,8)}\"" : "a range such as \"[1,10)\" or \"empty\"")
                        + ", with any dates in ISO 8601, and an offset where their type has one";
        return input.orRefuse(sqlTextOfBound(input.string(form)), form);
    }

    @Override
    boolean printsBySettings() {
        return printsBySettings;
    }

    @Override
    String defaultText(String outputText) {
        String text = respell(outputText, subtype::defaultText);
        return text == null ? outputText : text;
    }

    @Override
    @Nullable
    String sqlTextOfBound(String bound) {
        return respell(bound.strip(), subtype::sqlTextOfBound);
    }

    /** Passes each bound through {@code respellBound}. Returns null if the text or a bound is malformed. */
    private @Nullable String respell(String text, Function<String, @Nullable String> respellBound) {
        if (!multirange) {
            return respellRange(text, respellBound);
        }
        if (!text.startsWith("{") || !text.endsWith("}")) {
            return null;
        }
        String list = text.substring(1, text.length() - 1).strip();
        var ranges = new StringJoiner(",", "{", "}");
        int from = 0;
        while (!list.isEmpty() && from <= list.length()) {
            int to = endOfRange(list, from);
            String range = respellRange(list.substring(from, to).strip(), respellBound);
            if (range == null) {
                return null;
            }
            ranges.add(range);
            from = to + 1;
        }
        return ranges.toString();
    }

    /** The position of the next comma that is outside brackets and quotes, or the end. */
    private static int endOfRange(String list, int from) {
        boolean inQuotes = false;
        boolean inBrackets = false;
        boolean escaped = false;
        for (int at = from; at < list.length(); at++) {
            char character = list.charAt(at);
            if (escaped || character == '\\') {
                escaped = !escaped;
            } else if (character == '"') {
                inQuotes = !inQuotes;
            } else if (!inQuotes && "[()]".indexOf(character) >= 0) {
                inBrackets = isOpening(character);
            } else if (!inQuotes && !inBrackets && character == ',') {
                return at;
            }
        }
        return list.length();
    }

    private static @Nullable String respellRange(String range, Function<String, @Nullable String> respellBound) {
        if (range.equalsIgnoreCase(EMPTY)) {
            return EMPTY;
        }
        byte[] text = Bytes.of(range);
        var bounds = new RowImage();
        if (text.length < 2
                || !isOpening(range.charAt(0))
                || !(range.endsWith(")") || range.endsWith("]"))
                || !bounds.split(text, 1, text.length - 1)
                || !bounds.hasFields(2)) {
            return null;
        }
        var respelled = new StringJoiner(",", range.substring(0, 1), range.substring(range.length() - 1));
        for (int i = 0; i < 2; i++) {
            String given = bounds.text(i);
            String bound = given == null ? null : respellBound.apply(given);
            if (given != null && bound == null) {
                return null;
            }
            respelled.add(bound == null ? "" : Literals.rangeBound(bound));
        }
        return respelled.toString();
    }

    private static boolean isOpening(char bracket) {
        return bracket == '[' || bracket == '(';
    }
}
