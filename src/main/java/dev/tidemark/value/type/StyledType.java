package dev.tidemark.value.type;

import dev.tidemark.value.json.Bytes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A type whose text always depends on a setting of the session that printed it. */
abstract class StyledType extends ValueType {
    /** The text as the default setting prints it, or null if it needs no change or does not fit. */
    abstract @Nullable String inDefaultStyle(byte[] text);

    @Override
    final boolean printsBySettings() {
        return true;
    }

    @Override
    final String defaultText(String outputText) {
        return Objects.requireNonNullElse(inDefaultStyle(Bytes.of(outputText)), outputText);
    }
}
