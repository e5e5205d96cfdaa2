package dev.tidemark.log.token;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.log.Mark;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A mark as callers hold it. The checksum catches damage; it is no signature, so nothing in a token may grant access.
 *
 * @param payload whatever else the purpose needs; empty for a plain position
 */
@SuppressWarnings("ArrayRecordComponent")
public record Token(Purpose purpose, int databaseId, Scope scope, Mark mark, byte[] payload) {
    /** Tokens hold the ordinal, so new purposes go last. There is room for sixteen. */
    public enum Purpose {
        POSITION("a position in the log"),
        DESCENDING("a cursor of a list with order=desc"),
        NET_CHANGES("a cursor of /v1/net-changes"),
        SYNC("a token of /v1/sync"),
        ROWS("a cursor of /v1/rows"),
        TRANSACTIONS("a cursor of /v1/transactions"),
        COMPAT("a token of another tool's protocol"),
        SUBSCRIPTION("a subscription's place");

        private final String description;

        Purpose(String description) {
            this.description = description;
        }
    }

    private static final int FORMAT = 1;
    private static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int MAX_ENVELOPE = 1 + Integer.BYTES + Scope.MAX_BYTES + Mark.MAX_BYTES + CHECKSUM_BYTES;
    private static final byte[] NO_PAYLOAD = {};
    private static final Purpose[] PURPOSES = Purpose.values();
    private static final Base64.Encoder BASE_64 = Base64.getUrlEncoder().withoutPadding();

    public static Token at(Catalog catalog, Scope scope, Mark mark) {
        return new Token(Purpose.POSITION, catalog.databaseId(), scope, mark, NO_PAYLOAD);
    }

    /** Throws {@code invalid_token}, naming the parameter. */
    public static Token parse(String parameter, String text) {
        try {
            String plain = text.strip();
            byte[] bytes = Base64.getUrlDecoder().decode(plain);
            var in = ByteBuffer.wrap(bytes, 0, bytes.length - CHECKSUM_BYTES);
            int header = in.get();
            // Encoding again also refuses a changed last character whose spare bits the decoder ignores.
            if (header >> 4 != FORMAT
                    || checksum(bytes, in.limit()) != ByteBuffer.wrap(bytes).getInt(in.limit())
                    || !BASE_64.encodeToString(bytes).equals(plain)) {
                throw damaged(parameter);
            }
            return new Token(
                    PURPOSES[header & 15],
                    in.getInt(),
                    Scope.read(in),
                    Mark.read(in),
                    Arrays.copyOfRange(bytes, in.position(), in.limit()));
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException e) {
            throw damaged(parameter);
        }
    }

    public Token with(Purpose newPurpose, byte[] newPayload) {
        return new Token(newPurpose, databaseId, scope, mark, newPayload);
    }

    /** With further marks as the payload, for {@link Mark#read} to read back. */
    public Token with(Purpose newPurpose, Mark... marks) {
        var out = ByteBuffer.allocate(marks.length * Mark.MAX_BYTES);
        for (Mark other : marks) {
            other.write(out);
        }
        return with(newPurpose, Arrays.copyOf(out.array(), out.position()));
    }

    /** Reads the payload. One that is too short or out of range gives {@code invalid_token}. */
    public <T> T readPayload(Function<ByteBuffer, T> reader) {
        try {
            return reader.apply(ByteBuffer.wrap(payload));
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | BufferUnderflowException
                | ArithmeticException e) {
            throw damaged("The token");
        }
    }

    /** Checks all that needs no query. {@link History} checks the mark. */
    public Token require(Purpose expected, Scope expectedScope, Catalog catalog) {
        if (purpose != expected) {
            throw new ApiException(
                    ErrorCode.INVALID_TOKEN,
                    "This is " + purpose.description + ", where " + expected.description + " belongs.",
                    "Send it to the call, and as the parameter, that it was given for.");
        }
        if (databaseId != catalog.databaseId()) {
            throw new ApiException(
                    ErrorCode.TOKEN_DIVERGED, "The token is from another database.", "Start again without it.");
        }
        if (!expectedScope.continues(scope, catalog)) {
            throw new ApiException(
                    ErrorCode.TOKEN_SCOPE_MISMATCH,
                    "The token is for another scope.",
                    "Repeat the table, schema or collection of the call that gave it.");
        }
        return this;
    }

    /** The URL-safe text, as ASCII. */
    @SuppressWarnings("EnumOrdinal")
    public byte[] encode() {
        var out = ByteBuffer.allocate(MAX_ENVELOPE + payload.length);
        out.put((byte) (FORMAT << 4 | purpose.ordinal())).putInt(databaseId);
        scope.write(out);
        mark.write(out);
        out.put(payload).putInt(checksum(out.array(), out.position()));
        return BASE_64.encode(Arrays.copyOf(out.array(), out.position()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Token token && Arrays.equals(encode(), token.encode());
    }

    @Override
    public int hashCode() {
        return mark.hashCode();
    }

    @Override
    public String toString() {
        return new String(encode(), StandardCharsets.US_ASCII);
    }

    private static int checksum(byte[] bytes, int length) {
        var crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static ApiException damaged(String parameter) {
        return new ApiException(
                ErrorCode.INVALID_TOKEN,
                parameter + " is not a token, or was damaged.",
                "Send a token exactly as it was given.");
    }
}
