package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;

/** {@code boolean}. */
final class BooleanType extends ValueType {
    private static final byte[] TRUE = Bytes.of("true");
    private static final byte[] FALSE = Bytes.of("false");

    @Override
    boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        if (to - from != 1 || (text[from] != 't' && text[from] != 'f')) {
            return false;
        }
        out.append(text[from] == 't' ? TRUE : FALSE);
        return true;
    }

    @Override
    String sqlText(JsonInput input) {
        if (!input.isBoolean()) {
            throw input.isNot("true or false");
        }
        return input.raw().substring(0, 1);
    }
}
