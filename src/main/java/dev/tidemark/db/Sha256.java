package dev.tidemark.db;

import java.nio.charset.StandardCharsets;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The hash function behind everything that is stored as a hash. */
public final class Sha256 {
    public static final int BYTES = 32;

    private Sha256() {}

    public static byte[] of(String text) {
        return create().digest(text.getBytes(StandardCharsets.UTF_8));
    }

    public static MessageDigest create() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Completes a hash without allocating. */
    public static void finish(MessageDigest digest, byte[] out, int offset) {
        try {
            digest.digest(out, offset, BYTES);
        } catch (DigestException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
