package dev.tidemark.sync.token;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Signs and encrypts a token's payload. Signed, a token cannot be wound back to before its user had access. Encrypted,
 * it may hold the key of a row that the user must not learn of.
 *
 * <p>The obvious AES-GCM needs a nonce that never repeats, and would give equal pages different tokens and ETags. This
 * is SIV, the deterministic authenticated encryption of Rogaway and Shrimpton (2006), in which the signature is also the
 * cipher's IV. The pseudorandom function is HMAC-SHA-256, cut to 128 bits, of the context's length, the context and the
 * payload. The cipher is AES-256 in counter mode. Each has its own key, derived from the secret by HMAC. RFC 5297 is the
 * same construction with CMAC, so a library for that cannot open the tokens that devices hold.
 */
final class TokenSeal {
    private static final String SIGNATURE = "HmacSHA256";
    private static final int TAG_BYTES = 16;

    private record Tools(Mac mac, Cipher cipher, SecretKeySpec cipherKey) {}

    @SuppressWarnings("ThreadLocalUsage") // A database has one seal, which lives as long as the service.
    private final ThreadLocal<Tools> tools;

    TokenSeal(String secret) {
        tools = ThreadLocal.withInitial(() -> tools(secret));
    }

    /** @param context what the payload is bound to; it is not stored, and opening needs the same again */
    byte[] seal(String context, byte[] payload) {
        byte[] tag = tag(context, payload);
        return ByteBuffer.allocate(TAG_BYTES + payload.length)
                .put(tag)
                .put(crypt(tag, payload))
                .array();
    }

    byte[] open(String context, byte[] sealed) {
        if (sealed.length > TAG_BYTES) {
            byte[] tag = Arrays.copyOf(sealed, TAG_BYTES);
            byte[] payload = crypt(tag, Arrays.copyOfRange(sealed, TAG_BYTES, sealed.length));
            if (MessageDigest.isEqual(tag, tag(context, payload))) {
                return payload;
            }
        }
        throw new ApiException(
                ErrorCode.INVALID_TOKEN,
                "The token was given to another user, or was altered.",
                "Drop the rows that came with it, and start again without it.");
    }

    private byte[] tag(String context, byte[] payload) {
        var mac = tools.get().mac();
        byte[] bound = context.getBytes(StandardCharsets.UTF_8);
        mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(bound.length).array());
        mac.update(bound);
        return Arrays.copyOf(mac.doFinal(payload), TAG_BYTES);
    }

    /** In counter mode, encrypting and decrypting are the same. */
    private byte[] crypt(byte[] tag, byte[] input) {
        var own = tools.get();
        try {
            own.cipher().init(Cipher.ENCRYPT_MODE, own.cipherKey(), new IvParameterSpec(tag));
            return own.cipher().doFinal(input);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Tools tools(String secret) {
        try {
            var mac = Mac.getInstance(SIGNATURE);
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), SIGNATURE));
            var cipherKey = new SecretKeySpec(mac.doFinal("sync encryption".getBytes(StandardCharsets.UTF_8)), "AES");
            mac.init(new SecretKeySpec(mac.doFinal("sync signature".getBytes(StandardCharsets.UTF_8)), SIGNATURE));
            return new Tools(mac, Cipher.getInstance("AES/CTR/NoPadding"), cipherKey);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
