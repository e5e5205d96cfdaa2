package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;

/** The quoting of the parts of PostgreSQL's record, range and array literals. */
final class Literals {
    private static final String ALWAYS_QUOTED = "\"\\ \t\n\r\f\013";

    private Literals() {}

    /** Whether the escape at {@code at} is complete. PostgreSQL prints no other escapes. */
    static boolean isEscapePair(byte[] text, int at, int to) {
        return at + 1 < to && (text[at + 1] == '"' || (text[at] == '\\' && text[at + 1] == '\\'));
    }

    /** Appends what stood between a part's quotes, without its escapes. */
    static void unescape(byte[] text, int from, int to, JsonBuffer out) {
        // JSON has an escape every few bytes, where one plain loop beats searching and copying runs.
        out.ensure(to - from);
        byte[] target = out.array();
        int size = out.size();
        int at = from;
        while (at < to) {
            at += Bytes.isLiteralEscape(text[at]) ? 1 : 0;
            target[size++] = text[at++];
        }
        out.extendTo(size);
    }

    static String string(byte[] text, int from, int to, boolean escaped) {
        if (!escaped) {
            return Bytes.string(text, from, to);
        }
        var plain = new JsonBuffer(to - from);
        unescape(text, from, to, plain);
        return plain.toString();
    }

    static String recordField(String text) {
        return needsQuotes(text, "(),") ? quoted(text, "\"\"") : text;
    }

    static String rangeBound(String text) {
        return needsQuotes(text, "()[],") ? quoted(text, "\"\"") : text;
    }

    static String arrayElement(String text, char delimiter) {
        return needsQuotes(text, "{}" + delimiter) || text.equalsIgnoreCase("null") ? quoted(text, "\\\"") : text;
    }

    private static boolean needsQuotes(String text, String punctuation) {
        String special = ALWAYS_QUOTED + punctuation;
        return text.isEmpty() || text.chars().anyMatch(character -> special.indexOf(character) >= 0);
    }

    private static String quoted(String text, String escapedQuote) {
        return '"' + text.replace("\\", "\\\\").replace("\"", escapedQuote) + '"';
    }
}
