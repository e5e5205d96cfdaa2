package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of a row as {@code record_out} prints it, found in place. Reusable, and not thread-safe. */
public final class RowImage {
    /** A value's text comes on top of its JSON, and a small heap has no room for both of a huge one. */
    private static final int MAX_WRITTEN_TEXT_BYTES = 4 << 20;

    private static final byte[] NO_TEXT = {};

    // A field's forms. Not an enum, because storing a reference per field costs a write barrier.
    private static final byte NULL = 0;
    private static final byte PLAIN = 1;
    private static final byte ESCAPED = 2;

    private byte[] text = NO_TEXT;
    private int[] starts = new int[8];
    private int[] ends = new int[8];
    private byte[] forms = new byte[8];
    private int count;

    /**
     * Points this image at a row, whose array it keeps and does not copy.
     *
     * @throws IllegalArgumentException if the text is not a record
     */
    public void parse(byte[] recordText) {
        parse(recordText, 0, recordText.length);
    }

    public void parse(byte[] recordText, int from, int to) {
        if (!tryParse(recordText, from, to)) {
            clear();
            throw new IllegalArgumentException("A row image of " + (to - from) + " bytes is not record text.");
        }
    }

    /** Lets go of the last row's text. */
    public void clear() {
        text = NO_TEXT;
        count = 0;
    }

    /** At least 1, because {@code ()} is both a row of one NULL and a row of no columns. */
    public int fieldCount() {
        return count;
    }

    /** Whether this can be a row of that many columns. */
    public boolean hasFields(int expected) {
        return count == expected || (expected == 0 && count == 1 && isNull(0));
    }

    public boolean isNull(int field) {
        return forms[Objects.checkIndex(field, count)] == NULL;
    }

    /** Whether the field's JSON, written back, would give another value. */
    public boolean losesInJson(int field, ValueType type) {
        return !isNull(field) && type.loses(text, starts[field], ends[field], forms[field] == ESCAPED);
    }

    /** Writes a field's PostgreSQL text as a JSON string, whatever its writer's settings, or null if it is too long. */
    public void writeText(int field, ValueType type, JsonBuffer out) {
        String printed = ends[field] - starts[field] > MAX_WRITTEN_TEXT_BYTES ? null : text(field);
        if (printed == null) {
            out.appendNull();
        } else {
            out.appendString(type.printsBySettings() ? type.defaultText(printed) : printed);
        }
    }

    /** Whether both rows hold the same text in this field. NULL equals only NULL. */
    public boolean sameField(int field, RowImage other) {
        return isNull(field) == other.isNull(field)
                && Arrays.equals(text, starts[field], ends[field], other.text, other.starts[field], other.ends[field]);
    }

    public void writeJson(int field, ValueType type, JsonBuffer out) {
        if (isNull(field)) {
            out.appendNull();
        } else if (forms[field] == PLAIN) {
            type.writeJson(text, starts[field], ends[field], out);
        } else {
            type.writeEscaped(text, starts[field], ends[field], out);
        }
    }

    /** The field's PostgreSQL text, as its writer's settings printed it. */
    public @Nullable String text(int field) {
        return isNull(field) ? null : Literals.string(text, starts[field], ends[field], forms[field] == ESCAPED);
    }

    boolean tryParse(byte[] source, int from, int to) {
        return to - from >= 2 && source[from] == '(' && source[to - 1] == ')' && split(source, from + 1, to - 1);
    }

    /** Finds the fields between a record's brackets, or the bounds between a range's. */
    boolean split(byte[] source, int from, int to) {
        text = source;
        count = 0;
        int at = from;
        while (true) {
            at = at < to && source[at] == '"' ? addQuoted(at + 1, to) : addBare(at, to);
            if (at == to) {
                return true;
            }
            if (at < 0 || source[at] != ',') {
                return false;
            }
            at++;
        }
    }

    private int addBare(int from, int to) {
        int end = Bytes.indexOfEither(text, from, to, ',', '"');
        add(from, end, end == from ? NULL : PLAIN);
        return end;
    }

    /** Returns the position after the closing quote, or -1 if there is none. */
    private int addQuoted(int from, int to) {
        byte form = PLAIN;
        int at = Bytes.indexOfEither(text, from, to, '"', '\\');
        while (Literals.isEscapePair(text, at, to)) {
            form = ESCAPED;
            at = Bytes.indexOfEither(text, at + 2, to, '"', '\\');
        }
        if (at == to || text[at] != '"') {
            return -1;
        }
        add(from, at, form);
        return at + 1;
    }

    private void add(int from, int to, byte form) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            ends = Arrays.copyOf(ends, count * 2);
            forms = Arrays.copyOf(forms, count * 2);
        }
        starts[count] = from;
        ends[count] = to;
        forms[count++] = form;
    }
}
