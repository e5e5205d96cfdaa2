package dev.tidemark.delivery.export;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import io.vertx.core.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a CSV export, and where its value lies in an item. Objects and arrays are written as JSON.
 *
 * @param nested a member of the object that {@code member} holds; null for {@code member} itself
 * @param numeric whether strings here hold numbers, as those of {@code int8} and {@code numeric} do
 */
public record CsvColumn(
        String header, String member, @Nullable String nested, boolean numeric) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[-=+@\uFF0D\uFF1D\uFF0B\uFF20]");

    private static final boolean[] PLAIN = new boolean[256];

    static {
        for (char character = 0; character < 128; character++) {
            PLAIN[character] = Character.isLetterOrDigit(character) || "_.:-".indexOf(character) >= 0;
        }
    }

    /** Columns named as the items' members. */
    public static List<CsvColumn> of(String... members) {
        return Arrays.stream(members)
                .map(member -> new CsvColumn(member, member, null, false))
                .toList();
    }

    /** A leading apostrophe keeps a spreadsheet from running the text as a formula. */
    static void writeText(String text, JsonBuffer out) {
        byte[] bytes = (FORMULA.matcher(text).lookingAt() ? "'" + text : text).getBytes(StandardCharsets.UTF_8);
        if (isPlain(bytes, 0, bytes.length)) {
            out.append(bytes);
        } else {
            writeQuoted(bytes, 0, bytes.length, out);
        }
    }

    /**
     * Writes nothing for null, or for an index of -1. It works on bytes: as strings for a CSV library, a 20 MB row would
     * fill a small heap.
     */
    void writeCell(JsonRow row, int index, JsonBuffer out) {
        if (index < 0 || row.isNull(index)) {
            return;
        }
        switch (row.bytes()[row.valueFrom(index)]) {
            case '{', '[' -> writeQuoted(row.bytes(), row.valueFrom(index), row.valueTo(index), out);
            case '"' -> {
                int from = row.valueFrom(index) + 1;
                int to = row.valueTo(index) - 1;
                if (isPlain(row.bytes(), from, to)) {
                    out.append(row.bytes(), from, to);
                } else if (needsOnlyQuotes(row.bytes(), from, to)) {
                    out.append(row.bytes(), from - 1, to + 1);
                } else {
                    writeString(row.raw(index), out);
                }
            }
            default -> row.writeValue(index, out);
        }
    }

    private void writeString(String json, JsonBuffer out) {
        String text =
                json.indexOf('\\') < 0 ? json.substring(1, json.length() - 1) : Json.decodeValue(json, String.class);
        if (numeric && NUMBER.matcher(text).matches()) {
            out.appendAscii(text);
        } else {
            writeText(text, out);
        }
    }

    /** Whether the text needs no quotes, holds no JSON escape and is no formula. */
    private static boolean isPlain(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (!PLAIN[text[at] & 0xff]) {
                return false;
            }
        }
        return from < to && text[from] != '-';
    }

    /** Whether a JSON string is its own cell: it starts like no formula, and holds no escape and so no quote. */
    private static boolean needsOnlyQuotes(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] == '\\') {
                return false;
            }
        }
        return from < to && isPlain(text, from, from + 1);
    }

    private static void writeQuoted(byte[] text, int from, int to, JsonBuffer out) {
        out.append('"');
        int copied = from;
        for (int at = from; at < to; at++) {
            if (text[at] == '"') {
                out.append(text, copied, at + 1);
                copied = at;
            }
        }
        out.append(text, copied, to).append('"');
    }
}
