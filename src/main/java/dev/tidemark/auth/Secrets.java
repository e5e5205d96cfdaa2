package dev.tidemark.auth;

import dev.tidemark.db.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes and hashes API keys. */
public final class Secrets {
    /** Lets secret scanners, and people, recognise a key. */
    static final String KEY_PREFIX = "tmk_";

    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static String newKey() {
        var bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return KEY_PREFIX + HexFormat.of().formatHex(bytes);
    }

    static String hash(String secret) {
        return HexFormat.of().formatHex(Sha256.of(secret));
    }
}
