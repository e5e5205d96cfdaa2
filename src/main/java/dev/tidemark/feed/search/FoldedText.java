package dev.tidemark.feed.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.log.Entry;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonText;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The texts that {@code search} looks in, in one letter case and with JSON's escapes undone. Looking in the stored JSON
 * itself would find column names, and miss a quote or a line break. It is refilled for each entry.
 */
final class FoldedText {
    /** No UTF-8 text holds this byte, so no match spans two texts. */
    private static final byte SEPARATOR = (byte) 0xFF;

    /** With four, a thousand rows would hold every run of digits that there is. */
    private static final int RUN_BYTES = 5;

    private final JsonBuffer folded = new JsonBuffer();

    static FoldedText of(String text) {
        var one = new FoldedText();
        one.add(text);
        return one;
    }

    FoldedText fill(Entry entry) {
        fill(entry.after());
        addJson(entry.before(), true);
        addJson(entry.key(), true);
        addJson(entry.previousKey(), true);
        addJson(entry.context(), false);
        if (entry.actor() != null) {
            add(new String(entry.actor(), UTF_8));
        }
        return this;
    }

    FoldedText fill(byte @Nullable [] row) {
        folded.clear();
        addJson(row, true);
        return this;
    }

    int size() {
        return folded.size();
    }

    /** Takes a text from {@link #of}. */
    boolean contains(FoldedText wanted) {
        byte[] text = folded.array();
        byte[] part = wanted.folded.array();
        int length = wanted.size() - 1;
        byte first = part[0];
        byte last = part[length - 1];
        for (int at = 0, end = size() - length; at < end; at++) {
            if (text[at] == first
                    && text[at + length - 1] == last
                    && Arrays.equals(text, at, at + length, part, 0, length)) {
                return true;
            }
        }
        return false;
    }

    /** Each run of bytes within one text, as a number. A text that contains another has all of its runs. */
    void forEachRun(LongConsumer action) {
        byte[] text = folded.array();
        long run = 0;
        int length = 0;
        for (int at = 0, end = size(); at < end; at++) {
            length = text[at] == SEPARATOR ? 0 : length + 1;
            run = ((run << Byte.SIZE) | (text[at] & 0xFF)) & ((1L << (RUN_BYTES * Byte.SIZE)) - 1);
            if (length >= RUN_BYTES) {
                action.accept(run);
            }
        }
    }

    /** Adds each string, number and boolean. In a row, the outermost names are its columns and are left out. */
    private void addJson(byte @Nullable [] json, boolean isRow) {
        int depth = 0;
        boolean atColumnName = false;
        for (int at = 0; json != null && at < json.length; ) {
            byte next = json[at];
            if (next == '"') {
                at = addString(json, at, atColumnName);
            } else if (next == '-' || (next >= '0' && next <= '9') || next == 't' || next == 'f') {
                int from = at;
                while (at < json.length && json[at] > ' ' && json[at] != ',' && json[at] != '}' && json[at] != ']') {
                    at++;
                }
                addAscii(json, from, at);
            } else {
                depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
                atColumnName = next > ' ' ? isRow && depth == 1 && (next == '{' || next == ',') : atColumnName;
                at++;
            }
        }
    }

    /** Returns the place after its closing quote. */
    private int addString(byte[] json, int quote, boolean skip) {
        boolean plain = true;
        int at = quote + 1;
        for (byte next = json[at]; next != '"'; next = json[++at]) {
            if (next == '\\' || next < 0) {
                plain = false;
                at += next < 0 ? 0 : 1;
            }
        }
        if (!skip && plain) {
            addAscii(json, quote + 1, at);
        } else if (!skip) {
            add(JsonText.decodeString(json, quote, at + 1));
        }
        return at + 1;
    }

    private void addAscii(byte[] text, int from, int to) {
        int start = size();
        byte[] out = folded.append(text, from, to).append(SEPARATOR).array();
        for (int at = start, end = start + to - from; at < end; at++) {
            if (out[at] >= 'A' && out[at] <= 'Z') {
                out[at] |= 0x20;
            }
        }
    }

    /** Letter by letter, since {@code String.toLowerCase} spells a sigma by its place in the word. */
    private void add(String text) {
        var letters = new StringBuilder(text.length());
        text.codePoints()
                .forEach(letter -> letters.appendCodePoint(Character.toLowerCase(Character.toUpperCase(letter))));
        folded.append(letters.toString().getBytes(UTF_8)).append(SEPARATOR);
    }
}
