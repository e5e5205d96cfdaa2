package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;

/** Splits the text that {@code array_out} prints into tokens, and checks that they come in a possible order. */
final class ArrayScanner {
    static final int MAX_DIMENSIONS = 6;
    private static final byte[] NULL_TEXT = Bytes.of("NULL");

    enum Token {
        OPEN,
        CLOSE,
        DELIMITER,
        NULL,
        ELEMENT,
        END,
        MALFORMED
    }

    private final byte[] text;
    private final int end;
    private final int firstBrace;
    private final char delimiter;
    private Token previous = Token.DELIMITER;
    private int at;
    private int depth;
    private int elementFrom;
    private int elementTo;
    private boolean escaped;

    ArrayScanner(byte[] text, int from, int to, char delimiter) {
        this.text = text;
        this.end = to;
        this.delimiter = delimiter;
        this.firstBrace = from < to && text[from] == '[' ? Bytes.indexOfEither(text, from, to, '{', '{') : from;
        this.at = firstBrace;
    }

    /** Where the elements start: after the subscript bounds, as in {@code [0:1]={a,b}}, if there are any. */
    int firstBrace() {
        return firstBrace;
    }

    Token next() {
        previous = previous == Token.OPEN || previous == Token.DELIMITER ? value() : afterValue();
        return previous;
    }

    void writeElement(ValueType type, JsonBuffer out) {
        if (escaped) {
            type.writeEscaped(text, elementFrom, elementTo, out);
        } else {
            type.writeJson(text, elementFrom, elementTo, out);
        }
    }

    boolean losesElement(ValueType type) {
        return type.loses(text, elementFrom, elementTo, escaped);
    }

    String element() {
        return Literals.string(text, elementFrom, elementTo, escaped);
    }

    private Token value() {
        if (at == end) {
            return Token.MALFORMED;
        }
        if (text[at] == '{') {
            at++;
            return ++depth <= MAX_DIMENSIONS ? Token.OPEN : Token.MALFORMED;
        }
        if (depth == 0) {
            return Token.MALFORMED;
        }
        if (text[at] == '}' && previous == Token.OPEN) {
            return afterValue();
        }
        escaped = false;
        return text[at] == '"' ? quotedElement() : bareElement();
    }

    private Token bareElement() {
        elementFrom = at;
        at = Bytes.indexOfEither(text, at, end, delimiter, '}');
        elementTo = at;
        if (elementFrom == elementTo) {
            return Token.MALFORMED;
        }
        return Bytes.equal(text, elementFrom, elementTo, NULL_TEXT) ? Token.NULL : Token.ELEMENT;
    }

    private Token quotedElement() {
        elementFrom = at + 1;
        at = Bytes.indexOfEither(text, elementFrom, end, '"', '\\');
        while (Literals.isEscapePair(text, at, end)) {
            escaped = true;
            at = Bytes.indexOfEither(text, at + 2, end, '"', '\\');
        }
        elementTo = at;
        return at < end && text[at++] == '"' ? Token.ELEMENT : Token.MALFORMED;
    }

    private Token afterValue() {
        if (depth == 0 || at == end) {
            return depth == 0 && at == end ? Token.END : Token.MALFORMED;
        }
        byte character = text[at++];
        if (character == '}') {
            depth--;
            return Token.CLOSE;
        }
        return character == delimiter ? Token.DELIMITER : Token.MALFORMED;
    }
}
