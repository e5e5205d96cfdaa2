package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code bytea} as base64, from either bytea_output format. */
final class ByteaType extends StyledType {
    private static final String FORM = "base64 in a string, such as \"3q2+7w==\"";
    private static final Pattern WHITESPACE = Pattern.compile("\\s");

    /** A multiple of three, so that only the last chunk is padded. Chunks spare a large value a second copy. */
    private static final int CHUNK_BYTES = 3 * 1024;

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        boolean hex = isHex(text, from, to);
        out.ensure((hex ? (to - from) / 3 * 2 : 0) + 8);
        out.append('"');
        var chunk = new JsonBuffer(Math.min(to - from, CHUNK_BYTES));
        int at = hex ? from + 2 : from;
        while (at < to) {
            chunk.clear();
            at = hex ? decodeHex(text, at, to, chunk) : decodeEscapes(text, at, to, CHUNK_BYTES, chunk);
            if (at < 0) {
                return false;
            }
            out.append(Base64.getEncoder().encode(chunk.toByteArray()));
        }
        out.append('"');
        return true;
    }

    @Override
    void writeEscaped(byte[] text, int from, int to, JsonBuffer out) {
        // The hex format's only escape is its leading backslash.
        int start = out.size();
        if (text[from] != '\\' || !isHex(text, from + 1, to) || !tryWriteJson(text, from + 1, to, out)) {
            out.truncate(start);
            super.writeEscaped(text, from, to, out);
        }
    }

    private static boolean isHex(byte[] text, int from, int to) {
        return to - from >= 2 && text[from] == '\\' && text[from + 1] == 'x';
    }

    /** Decodes one chunk, and returns the position after it, or -1 if the text is malformed. */
    private static int decodeHex(byte[] text, int from, int to, JsonBuffer chunk) {
        int at = from;
        for (; at < to && chunk.size() < CHUNK_BYTES; at += 2) {
            int value = at + 1 < to ? (Bytes.hexValue(text[at]) << 4) | Bytes.hexValue(text[at + 1]) : -1;
            if (value < 0) {
                return -1;
            }
            chunk.append((byte) value);
        }
        return at;
    }

    private static int decodeEscapes(byte[] text, int from, int to, int maxBytes, JsonBuffer chunk) {
        int at = from;
        while (at < to && chunk.size() < maxBytes) {
            if (text[at] != '\\') {
                chunk.append(text[at++]);
            } else if (at + 1 < to && text[at + 1] == '\\') {
                chunk.append('\\');
                at += 2;
            } else {
                int value = at + 3 < to
                        ? (octal(text[at + 1]) << 6) | (octal(text[at + 2]) << 3) | octal(text[at + 3])
                        : -1;
                if (value < 0 || value > 0xff) {
                    return -1;
                }
                chunk.append((byte) value);
                at += 4;
            }
        }
        return at;
    }

    private static int octal(byte digit) {
        return Character.digit(digit & 0xff, 8);
    }

    @Override
    String sqlText(JsonInput input) {
        String base64 = WHITESPACE.matcher(input.string(FORM)).replaceAll("");
        try {
            return hexText(Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException notBase64) {
            throw input.isNot(FORM);
        }
    }

    @Override
    @Nullable
    String inDefaultStyle(byte[] text) {
        var value = new JsonBuffer(text.length);
        boolean escapeFormat = decodeEscapes(text, 0, text.length, Integer.MAX_VALUE, value) >= 0;
        return escapeFormat ? hexText(value.toByteArray()) : null;
    }

    private static String hexText(byte[] value) {
        return "\\x" + HexFormat.of().formatHex(value);
    }
}
