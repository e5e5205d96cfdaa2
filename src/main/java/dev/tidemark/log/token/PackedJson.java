package dev.tidemark.log.token;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * Makes a key short enough for a token, which travels in a URL. An index takes a key of any length that PostgreSQL can
 * compress to 2.7 kB, so a long key always compresses well.
 */
public final class PackedJson {
    private static final int LONGEST_PLAIN = 256;

    /** More than any index can hold. Not every token is signed, so one may claim anything. */
    private static final int MAX_BYTES = 8 << 20;

    private PackedJson() {}

    public static byte[] pack(byte[] key) {
        return key.length <= LONGEST_PLAIN ? key : readAll(new DeflaterInputStream(new ByteArrayInputStream(key)));
    }

    /** A key is a JSON object, and no zlib stream begins with a brace. */
    public static byte[] unpack(byte[] packed) {
        return packed[0] == '{' ? packed : readAll(new InflaterInputStream(new ByteArrayInputStream(packed)));
    }

    private static byte[] readAll(InputStream stream) {
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException("No key is that long.");
            }
            return bytes;
        } catch (IOException damaged) {
            throw new IllegalArgumentException(damaged);
        }
    }
}
