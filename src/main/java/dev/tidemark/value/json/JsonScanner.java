package dev.tidemark.value.json;

import java.util.Arrays;

/**
 * Checks and skips JSON in place. Unlike a general parser it has no limit on nesting or on the length of a number
 * or string, since PostgreSQL has none, and it uses no stack.
 */
public final class JsonScanner {
    private final byte[] text;
    private final int end;

    /** The bracket that closes each open object or array. */
    private byte[] closers = new byte[8];

    private int at;
    private int maxDepth;
    private boolean sawWhitespace;
    private boolean sawLoneSurrogate;

    public JsonScanner(byte[] text, int from, int to) {
        this.text = text;
        this.at = from;
        this.end = to;
    }

    public int position() {
        return at;
    }

    int maxDepth() {
        return maxDepth;
    }

    public boolean sawWhitespace() {
        return sawWhitespace;
    }

    boolean sawLoneSurrogate() {
        return sawLoneSurrogate;
    }

    /** Skips whitespace, and returns the position after it. */
    public int nextToken() {
        while (at < end && isWhitespace(text[at])) {
            sawWhitespace = true;
            at++;
        }
        return at;
    }

    static boolean isWhitespace(byte character) {
        return character <= ' ' && (character == ' ' || character == '\n' || character == '\r' || character == '\t');
    }

    public boolean atEnd() {
        return nextToken() == end;
    }

    /** Skips the punctuation if it comes next. */
    public boolean skip(char punctuation) {
        nextToken();
        return take(punctuation);
    }

    /** Whether the rest of the text is exactly one value. */
    public boolean skipDocument() {
        return skipValue() && atEnd();
    }

    public boolean skipValue() {
        int depth = 0;
        while (true) {
            boolean object = skip('{');
            if (object || take('[')) {
                open(depth, object ? '}' : ']');
                if (!skip((char) closers[depth])) {
                    depth++;
                    if (object && !skipName()) {
                        return false;
                    }
                    continue;
                }
            } else if (!skipScalar()) {
                return false;
            }
            while (depth > 0 && skip((char) closers[depth - 1])) {
                depth--;
            }
            if (depth == 0) {
                return true;
            }
            if (!take(',') || (closers[depth - 1] == '}' && !skipName())) {
                return false;
            }
        }
    }

    private void open(int depth, char closer) {
        if (depth == closers.length) {
            closers = Arrays.copyOf(closers, depth * 2);
        }
        closers[depth] = (byte) closer;
        maxDepth = Math.max(maxDepth, depth + 1);
    }

    private boolean skipName() {
        return skipString() && skip(':');
    }

    private boolean skipScalar() {
        return at < end
                && switch (text[at]) {
                    case '"' -> skipString();
                    case 't' -> skipWord("true");
                    case 'f' -> skipWord("false");
                    case 'n' -> skipWord("null");
                    default -> skipNumber();
                };
    }

    private boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!take(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean skipNumber() {
        at = endOfNumber(text, at, end);
        return at >= 0;
    }

    /** The position after the JSON number at {@code from}, or -1 if there is none. */
    public static int endOfNumber(byte[] text, int from, int to) {
        int at = from < to && text[from] == '-' ? from + 1 : from;
        at = at < to && text[at] == '0' ? at + 1 : endOfDigits(text, at, to);
        if (at >= 0 && at < to && text[at] == '.') {
            at = endOfDigits(text, at + 1, to);
        }
        if (at >= 0 && at < to && (text[at] == 'e' || text[at] == 'E')) {
            boolean signed = at + 1 < to && (text[at + 1] == '+' || text[at + 1] == '-');
            at = endOfDigits(text, at + (signed ? 2 : 1), to);
        }
        return at;
    }

    private static int endOfDigits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && Bytes.isDigit(text[at])) {
            at++;
        }
        return at > from ? at : -1;
    }

    boolean skipString() {
        if (!skip('"')) {
            return false;
        }
        while (true) {
            at = Bytes.endOfPlainAscii(text, at, end);
            if (take('"')) {
                return true;
            }
            if (!(take('\\') ? skipEscape() : skipMultiByteCharacter())) {
                return false;
            }
        }
    }

    private boolean skipMultiByteCharacter() {
        int length = at < end ? Bytes.multiByteLength(text, at, end) : 0;
        at += length;
        return length > 0;
    }

    private boolean skipEscape() {
        if (!take('u')) {
            return at < end && "\"\\/bfnrt".indexOf(text[at++]) >= 0;
        }
        int unit = codeUnit(text, at, end);
        if (unit < 0) {
            return false;
        }
        at += 4;
        if (Character.isHighSurrogate((char) unit) && lowSurrogateFollows()) {
            at += 6;
        } else if (Character.isSurrogate((char) unit)) {
            sawLoneSurrogate = true;
        }
        return true;
    }

    private boolean lowSurrogateFollows() {
        return Character.isLowSurrogate((char) codeUnit(text, at + 2, end)) && text[at] == '\\' && text[at + 1] == 'u';
    }

    /** The value of four hexadecimal digits, or -1. */
    static int codeUnit(byte[] text, int from, int to) {
        if (to - from < 4) {
            return -1;
        }
        int unit = 0;
        for (int i = from; i < from + 4; i++) {
            unit = (unit << 4) | Bytes.hexValue(text[i]);
        }
        return Math.max(unit, -1);
    }

    private boolean take(char expected) {
        if (at < end && text[at] == expected) {
            at++;
            return true;
        }
        return false;
    }
}
