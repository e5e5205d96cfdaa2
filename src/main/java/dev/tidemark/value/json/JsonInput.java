package dev.tidemark.value.json;

import dev.tidemark.problem.ApiException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One valid JSON value from a caller. Its problems name the kind of value and never quote it. */
public final class JsonInput {
    private final byte[] json;
    private final int from;
    private final int to;

    private JsonInput(byte[] json, int from, int to) {
        this.json = json;
        this.from = from;
        this.to = to;
    }

    public static JsonInput parse(String rawJson) {
        byte[] json = Bytes.of(rawJson);
        var scanner = new JsonScanner(json, 0, json.length);
        int from = scanner.nextToken();
        boolean valid = scanner.skipValue();
        int to = scanner.position();
        if (!valid || !scanner.atEnd()) {
            throw ApiException.invalid(
                    "The value is not valid JSON.", "Send one JSON value, with text in double quotes.");
        }
        // Encoding has turned each of these into a question mark.
        requireWholeCharacters(rawJson);
        return new JsonInput(json, from, to);
    }

    public boolean isNull() {
        return json[from] == 'n';
    }

    public boolean isBoolean() {
        return json[from] == 't' || json[from] == 'f';
    }

    boolean isNumber() {
        return json[from] == '-' || Bytes.isDigit(json[from]);
    }

    public boolean isString() {
        return json[from] == '"';
    }

    public boolean isArray() {
        return json[from] == '[';
    }

    public boolean isObject() {
        return json[from] == '{';
    }

    /** The value as it was spelled. */
    public String raw() {
        return Bytes.string(json, from, to);
    }

    /** A string's content, unchecked. */
    public String decoded() {
        return JsonText.decodeString(json, from, to);
    }

    /** A string's content, which PostgreSQL can store. Anything else is refused as not being the {@code form}. */
    public String string(String form) {
        if (!isString()) {
            throw isNot(form);
        }
        String text = decoded();
        if (text.indexOf('\0') >= 0) {
            throw ApiException.invalid(
                    "The text holds U+0000, which PostgreSQL cannot store.", "Remove that character.");
        }
        requireWholeCharacters(text);
        return text;
    }

    public String numberOrString(String form) {
        return isNumber() ? raw() : string(form).strip();
    }

    public List<JsonInput> elements() {
        var elements = new ArrayList<JsonInput>();
        var scanner = new JsonScanner(json, from + 1, to);
        while (!scanner.skip(']')) {
            int start = scanner.nextToken();
            scanner.skipValue();
            elements.add(new JsonInput(json, start, scanner.position()));
            scanner.skip(',');
        }
        return elements;
    }

    /** Passes on what was read from this value, where null means that it did not have the {@code form}. */
    public <T> T orRefuse(@Nullable T read, String form) {
        if (read == null) {
            throw isNot(form);
        }
        return read;
    }

    /** The problem to throw when this value does not have the {@code form}, such as "true or false". */
    public ApiException isNot(String form) {
        return ApiException.invalid("The " + kind() + " given does not fit the column's type.", "Send " + form + ".");
    }

    private String kind() {
        return switch (json[from]) {
            case '"' -> "string";
            case '[' -> "array";
            case '{' -> "object";
            case 't', 'f' -> "boolean";
            case 'n' -> "null";
            default -> "number";
        };
    }

    public static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return true;
            }
            i += Character.charCount(codePoint);
        }
        return false;
    }

    private static void requireWholeCharacters(String text) {
        if (hasLoneSurrogate(text)) {
            throw ApiException.invalid(
                    "The text holds half of a surrogate pair, which PostgreSQL cannot store.",
                    "Send whole characters.");
        }
    }
}
