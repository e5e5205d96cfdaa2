package dev.tidemark.audit.chain;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The chain's one hash function. */
final class Sha256 {
    static final int BYTES = 32;

    private Sha256() {}

    static MessageDigest create() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }

    static void finish(MessageDigest digest, byte[] out, int offset) {
        try {
            digest.digest(out, offset, BYTES);
        } catch (DigestException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
