package dev.tidemark.auth;

import dev.tidemark.db.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Makes and hashes API keys and the secrets of sessions. */
public final class Secrets {
    /** Lets secret scanners, and people, recognise a key. */
    static final String KEY_PREFIX = "tmk_";

    private static final String SESSION_PREFIX = "tms_";
    private static final Pattern SESSION = Pattern.compile(SESSION_PREFIX + "[0-9a-f]{64}");
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    public static String newKey() {
        return KEY_PREFIX + random();
    }

    static String newSession() {
        return SESSION_PREFIX + random();
    }

    static boolean isSession(String secret) {
        return SESSION.matcher(secret).matches();
    }

    private static String random() {
        var bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public static String hash(String secret) {
        return HexFormat.of().formatHex(Sha256.of(secret));
    }
}
