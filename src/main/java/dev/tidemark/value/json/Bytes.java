package dev.tidemark.value.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Searches in UTF-8 text, eight bytes at a time. A search that finds nothing returns {@code to}. It may look past
 * {@code to}, which is cheaper than finishing a short field byte by byte.
 */
public final class Bytes {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Bytes() {}

    /** Inside the quotes of a row or array literal, a quote or a backslash stands before the quote or backslash that is meant. */
    public static boolean isLiteralEscape(byte character) {
        return character == '"' || character == '\\';
    }

    public static int indexOfEither(byte[] text, int from, int to, char first, char second) {
        int at = from;
        for (; at < to && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(text, at);
            long hits = (matches(word, first) | matches(word, second)) & HIGH_BITS;
            if (hits != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        while (at < to && text[at] != first && text[at] != second) {
            at++;
        }
        return Math.min(to, at);
    }

    /** Finds the first quote, backslash, control character or byte that is not ASCII. */
    public static int endOfPlainAscii(byte[] text, int from, int to) {
        int at = from;
        for (; at < to && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(text, at);
            long hits = (word | (word - ONES * ' ') | matches(word, '"') | matches(word, '\\')) & HIGH_BITS;
            if (hits != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        while (at < to && text[at] >= ' ' && text[at] != '"' && text[at] != '\\') {
            at++;
        }
        return Math.min(to, at);
    }

    /** Sets the high bit of the lowest byte that equals {@code wanted}, and of no byte below it. */
    private static long matches(long word, char wanted) {
        long difference = word ^ (ONES * wanted);
        return (difference - ONES) & ~difference;
    }

    /** The length of the multi-byte character at {@code at}, or 0 if the bytes there are not one. */
    static int multiByteLength(byte[] text, int at, int to) {
        int lead = text[at] & 0xff;
        int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        if (lead < 0xc2 || lead > 0xf4 || length > to - at) {
            return 0;
        }
        int codePoint = lead & (0x7f >> length);
        for (int i = 1; i < length; i++) {
            if ((text[at + i] & 0xc0) != 0x80) {
                return 0;
            }
            codePoint = (codePoint << 6) | (text[at + i] & 0x3f);
        }
        boolean valid = length == 4
                ? Character.isSupplementaryCodePoint(codePoint)
                : length == 2 || (codePoint >= 0x800 && !Character.isSurrogate((char) codePoint));
        return valid ? length : 0;
    }

    /** The value of a hexadecimal digit, or -1. */
    public static int hexValue(byte digit) {
        return Character.digit(digit & 0xff, 16);
    }

    public static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    public static boolean equal(byte[] text, int from, int to, byte[] other) {
        return Arrays.equals(text, from, to, other, 0, other.length);
    }

    public static byte[] of(String text) {
        return text.getBytes(UTF_8);
    }

    public static String string(byte[] text, int from, int to) {
        return new String(text, from, to - from, UTF_8);
    }
}
