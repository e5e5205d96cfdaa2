package dev.tidemark.feed;

import dev.tidemark.value.JsonRow;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import io.vertx.core.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * A column of a CSV export, and where its value lies in an item. Objects and arrays are written as JSON.
 *
 * @param nested a member of the object that {@code member} holds; null for {@code member} itself
 * @param numeric whether strings here hold numbers, as those of {@code int8} and {@code numeric} do
 */
public record CsvColumn(String header, String member, @Nullable String nested, boolean numeric) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[-=+@\uFF0D\uFF1D\uFF0B\uFF20]");

    /** Columns named as the items' members. */
    public static List<CsvColumn> of(String... members) {
        return Arrays.stream(members).map(member -> new CsvColumn(member, member, null, false)).toList();
    }

    /** A leading apostrophe keeps a spreadsheet from running text as a formula. */
    static String asText(String text) {
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }

    /** Null for a missing value or JSON null. */
    @Nullable
    String cell(JsonRow item) {
        int index = item.indexOf(member);
        if (index < 0 || item.isNull(index)) {
            return null;
        }
        String json = nested == null
                ? item.raw(index)
                : JsonRow.of(item.bytes(), item.valueFrom(index), item.valueTo(index)).raw(nested);
        if (json == null || json.equals("null")) {
            return null;
        }
        if (!json.startsWith("\"")) {
            return json;
        }
        String text = json.indexOf('\\') < 0 ? json.substring(1, json.length() - 1) : Json.decodeValue(json, String.class);
        return numeric && NUMBER.matcher(text).matches() ? text : asText(text);
    }
}
