package dev.tidemark.log.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sha256;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Objects;

/** One record of the chain, with its hash in hexadecimal. */
record Link(long number, String kind, long ref, String body, String hash) {
    static final String BLOCK = "block";
    static final String SHAPE = "shape";
    static final String EVENT = "event";
    static final String PURGE = "purge";
    static final String ERASURE = "erasure";

    /** What the first link follows. */
    static final Link ORIGIN = new Link(0, "", 0, "", "00".repeat(Sha256.BYTES));

    Link followedBy(String nextKind, long nextRef, String nextBody) {
        var digest = Sha256.create();
        digest.update(HexFormat.of().parseHex(hash));
        digest.update((nextKind + " " + nextRef + " " + nextBody).getBytes(UTF_8));
        return new Link(number + 1, nextKind, nextRef, nextBody, HexFormat.of().formatHex(digest.digest()));
    }

    <T> T read(Class<T> type) {
        try {
            return Objects.requireNonNull(StoredJson.read(body, type));
        } catch (UncheckedIOException | NullPointerException malformed) {
            throw new Tampering("Link " + number + " of the chain cannot be read.", null);
        }
    }
}
