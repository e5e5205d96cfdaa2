package dev.tidemark.value.json;

import java.util.Arrays;

/** A growable run of bytes to which JSON is written. Not thread-safe. */
public final class JsonBuffer {
    /** A write would have made the buffer larger than its limit. */
    public static final class FullException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final int DEFAULT_CAPACITY = 256;
    private static final int MAX_RETAINED_CAPACITY = 4 << 20;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;
    private static final byte[] NULL = Bytes.of("null");
    private static final byte[] REPLACEMENT_CHARACTER = Bytes.of("\ufffd");

    private final int limit;
    private byte[] bytes;
    private int size;

    public JsonBuffer() {
        this(DEFAULT_CAPACITY);
    }

    public JsonBuffer(int capacity) {
        this(capacity, MAX_CAPACITY);
    }

    private JsonBuffer(int capacity, int limit) {
        this.limit = limit;
        bytes = new byte[capacity];
    }

    public static JsonBuffer limitedTo(int maxBytes) {
        return new JsonBuffer(DEFAULT_CAPACITY, maxBytes);
    }

    public JsonBuffer append(byte value) {
        ensure(1);
        bytes[size++] = value;
        return this;
    }

    public JsonBuffer append(char ascii) {
        return append((byte) ascii);
    }

    public JsonBuffer append(byte[] source) {
        return append(source, 0, source.length);
    }

    public JsonBuffer append(byte[] source, int from, int to) {
        int length = to - from;
        ensure(length);
        System.arraycopy(source, from, bytes, size, length);
        size += length;
        return this;
    }

    /** Appends ASCII text as it is, with no quotes and no escapes. */
    public JsonBuffer appendAscii(String ascii) {
        int length = ascii.length();
        ensure(length);
        for (int i = 0; i < length; i++) {
            bytes[size + i] = (byte) ascii.charAt(i);
        }
        size += length;
        return this;
    }

    public JsonBuffer appendNull() {
        return append(NULL);
    }

    public JsonBuffer appendLong(long value) {
        if (value == Long.MIN_VALUE) {
            return appendAscii(Long.toString(value));
        }
        return value < 0 ? append('-').appendPadded(-value, 1) : appendPadded(value, 1);
    }

    /** Appends a number that is not negative, with leading zeros up to {@code width} digits. */
    public JsonBuffer appendPadded(long value, int width) {
        int digits = 1;
        for (long limit = 10; digits < 19 && value >= limit; limit *= 10) {
            digits++;
        }
        digits = Math.max(digits, width);
        ensure(digits);
        long rest = value;
        for (int at = size + digits - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += digits;
        return this;
    }

    public JsonBuffer appendTwoDigits(int value) {
        ensure(2);
        bytes[size++] = (byte) ('0' + value / 10);
        bytes[size++] = (byte) ('0' + value % 10);
        return this;
    }

    /** Appends a quoted, escaped JSON string. */
    public JsonBuffer appendString(String text) {
        byte[] utf8 = Bytes.of(text);
        return appendString(utf8, 0, utf8.length);
    }

    /** Appends UTF-8 text as a quoted, escaped JSON string. A byte that is not UTF-8 becomes U+FFFD. */
    public JsonBuffer appendString(byte[] text, int from, int to) {
        if (Bytes.endOfPlainAscii(text, from, to) < to) {
            return appendString(text, from, to, false);
        }
        int length = to - from;
        ensure(length + 2);
        bytes[size] = '"';
        System.arraycopy(text, from, bytes, size + 1, length);
        bytes[size + length + 1] = '"';
        size += length + 2;
        return this;
    }

    /** With {@code literalEscapes}, undoes the escapes of a quoted record field or array element on the way. */
    public JsonBuffer appendString(byte[] text, int from, int to, boolean literalEscapes) {
        ensure(to - from + 2);
        append('"');
        int copiedTo = from;
        int at = Bytes.endOfPlainAscii(text, from, to);
        while (at < to) {
            int length = text[at] < 0 ? Bytes.multiByteLength(text, at, to) : 0;
            if (length > 0) {
                at += length;
            } else {
                append(text, copiedTo, at);
                if (literalEscapes && Bytes.isLiteralEscape(text[at])) {
                    at++;
                }
                appendEscaped(text[at++]);
                copiedTo = at;
            }
            if (at < to && text[at] >= 0) {
                at = Bytes.endOfPlainAscii(text, at, to);
            }
        }
        return append(text, copiedTo, to).append('"');
    }

    private void appendEscaped(byte character) {
        switch (character) {
            case '"', '\\' -> append('\\').append(character);
            case '\n' -> append('\\').append('n');
            case '\r' -> append('\\').append('r');
            case '\t' -> append('\\').append('t');
            case '\b' -> append('\\').append('b');
            case '\f' -> append('\\').append('f');
            default -> {
                if (character < 0) {
                    append(REPLACEMENT_CHARACTER);
                } else {
                    appendAscii("\\u00")
                            .append(Character.forDigit(character >> 4, 16))
                            .append(Character.forDigit(character & 15, 16));
                }
            }
        }
    }

    /** Appends two raw bytes, big-endian, as binary COPY wants them. */
    public JsonBuffer appendInt16(int value) {
        ensure(2);
        bytes[size++] = (byte) (value >>> 8);
        bytes[size++] = (byte) value;
        return this;
    }

    public JsonBuffer appendInt32(int value) {
        return appendInt16(value >>> 16).appendInt16(value);
    }

    public JsonBuffer appendInt64(long value) {
        return appendInt32((int) (value >>> 32)).appendInt32((int) value);
    }

    /** Makes room for {@code extra} more bytes. */
    public void ensure(int extra) {
        if (extra > bytes.length - size) {
            grow(extra);
        }
    }

    private void grow(int extra) {
        // Doubling a buffer that holds a 20 MB value, only to add a comma, would waste a small heap.
        int needed = Math.addExact(size, extra);
        if (needed > limit) {
            throw new FullException();
        }
        long roomy = needed + (long) (needed < MAX_RETAINED_CAPACITY ? needed : needed / 8);
        bytes = Arrays.copyOf(bytes, (int) Math.min(roomy, limit));
    }

    public int size() {
        return size;
    }

    /** Drops everything after the first {@code newSize} bytes. */
    public void truncate(int newSize) {
        if (newSize < 0 || newSize > size) {
            throw new IndexOutOfBoundsException("Cannot truncate " + size + " bytes to " + newSize + ".");
        }
        size = newSize;
    }

    /** Takes in bytes that were written straight to {@link #array()}, after {@link #ensure}. */
    public void extendTo(int newSize) {
        size = newSize;
    }

    /** Empties the buffer, and lets go of its array if a large value made it huge. */
    public void clear() {
        size = 0;
        if (bytes.length > MAX_RETAINED_CAPACITY) {
            bytes = new byte[DEFAULT_CAPACITY];
        }
    }

    /** The backing array, filled up to {@link #size()}. The next write may replace it. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    @Override
    public String toString() {
        return Bytes.string(bytes, 0, size);
    }
}
