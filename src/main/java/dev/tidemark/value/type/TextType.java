package dev.tidemark.value.type;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonInput;

/** Any type whose JSON form is its PostgreSQL text in a string. */
class TextType extends ValueType {
    private final boolean namesCatalogObjects;

    TextType(boolean namesCatalogObjects) {
        this.namesCatalogObjects = namesCatalogObjects;
    }

    @Override
    public final boolean dependsOnSearchPath() {
        return namesCatalogObjects;
    }

    @Override
    final boolean tryWriteJson(byte[] text, int from, int to, JsonBuffer out) {
        out.appendString(text, from, to);
        return true;
    }

    @Override
    final void writeEscaped(byte[] text, int from, int to, JsonBuffer out) {
        out.appendString(text, from, to, true);
    }

    @Override
    String sqlText(JsonInput input) {
        return input.string("a string");
    }
}
