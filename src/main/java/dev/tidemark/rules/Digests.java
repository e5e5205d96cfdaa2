package dev.tidemark.rules;

import dev.tidemark.db.Sha256;
import java.nio.ByteBuffer;
import java.util.UUID;

/** Short, stable names for long texts. */
public final class Digests {
    private Digests() {}

    /** The first 128 bits of the text's SHA-256. */
    public static UUID of(String text) {
        var hash = ByteBuffer.wrap(Sha256.of(text));
        return new UUID(hash.getLong(), hash.getLong());
    }
}
