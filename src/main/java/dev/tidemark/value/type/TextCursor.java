package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;

/** Reads the numbers and punctuation of dates, times and intervals. After one failed read, it stays failed. */
final class TextCursor {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    private final byte[] text;
    private final int end;
    private int at;
    private boolean failed;

    TextCursor(byte[] text, int from, int to) {
        this.text = text;
        this.at = from;
        this.end = to;
    }

    boolean hasMore() {
        return at < end && !failed;
    }

    /** Whether all the text was read, and every read succeeded. */
    boolean finished() {
        return at == end && !failed;
    }

    void require(boolean condition) {
        failed |= !condition;
    }

    boolean atDigit() {
        return at < end && Bytes.isDigit(text[at]);
    }

    boolean take(char expected) {
        if (at < end && text[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    /** Takes the word, given in lower case, in any letter case. */
    boolean take(String word) {
        if (end - at < word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if (Character.toLowerCase((char) text[at + i]) != word.charAt(i)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    /** Takes a sign if there is one, and returns -1, 1, or 0 for none. */
    int sign() {
        return take('-') ? -1 : take('+') ? 1 : 0;
    }

    /** Reads up to {@code maxDigits} digits, which is at most 18. */
    long number(int minDigits, int maxDigits) {
        int start = at;
        int limit = at + Math.min(maxDigits, end - at);
        long value = 0;
        while (at < limit && Bytes.isDigit(text[at])) {
            value = value * 10 + (text[at++] - '0');
        }
        require(at - start >= minDigits);
        return value;
    }

    int twoDigits(int max) {
        int value = (int) number(2, 2);
        require(value <= max);
        return value;
    }

    /** Reads a point and digits, if they come next, as millionths, rounded. */
    long fraction() {
        if (!take('.')) {
            return 0;
        }
        int start = at;
        long millionths = number(1, 6);
        for (int digits = at - start; digits < 6; digits++) {
            millionths *= 10;
        }
        if (atDigit() && text[at] >= '5') {
            millionths++;
        }
        while (atDigit()) {
            at++;
        }
        return millionths;
    }

    /** Reads {@code MM[:SS[.fraction]]} as microseconds. */
    long minutesAndSeconds() {
        long micros = twoDigits(59) * MICROS_PER_MINUTE;
        return take(':') ? micros + twoDigits(60) * MICROS_PER_SECOND + fraction() : micros;
    }
}
