package dev.tidemark.log.chain;

import dev.tidemark.db.Sha256;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Computes salts, commitments and an entry's hash. Reusable, and not thread-safe. */
final class EntryHasher {
    static final int SALT_BYTES = 16;

    /** What an entry's hash takes from its row in {@code tidemark.commit}. */
    record Commit(long time, long sealedTime, int entries) {
        static final Commit NONE = new Commit(0, 0, 0);
    }

    private static final int ABSENT = -1;

    private final MessageDigest digest = Sha256.create();
    private final JsonBuffer input = new JsonBuffer(1024);
    private final byte[] derivation = new byte[SALT_BYTES + Integer.BYTES];
    private final byte[] commitment = new byte[Sha256.BYTES];

    /** Stretches the salt at {@code offset} into {@code count} of them. None tells anything about another. */
    byte[] expand(byte[] source, int offset, int count) {
        var salts = new byte[(count + 1) / 2 * Sha256.BYTES];
        var counter = ByteBuffer.wrap(derivation).put(source, offset, SALT_BYTES);
        for (int pair = 0; pair * Sha256.BYTES < salts.length; pair++) {
            counter.putInt(SALT_BYTES, pair);
            digest.update(derivation);
            Sha256.finish(digest, salts, pair * Sha256.BYTES);
        }
        return salts;
    }

    /** The result is overwritten by the next call. */
    byte[] commit(Fields fields, int field, byte[] salts) {
        digest.update(salts, field * SALT_BYTES, SALT_BYTES);
        fields.feed(field, digest);
        Sha256.finish(digest, commitment, 0);
        return commitment;
    }

    /**
     * Moves a segment's state on by one entry.
     *
     * @param redacted the commitments of the entry's erased fields
     */
    void advance(byte[] state, Fields fields, Commit commit, byte[] salts, Map<Integer, byte[]> redacted) {
        var entry = fields.entry;
        input.clear();
        input.append(state)
                .appendInt64(entry.place.version())
                .appendInt32(entry.place.position())
                .appendInt64(entry.time)
                .appendInt32(entry.tableId)
                .appendInt32(entry.shapeId)
                .append(entry.op)
                .appendInt64(commit.sealedTime())
                .appendInt32(commit.entries());
        blob(entry.dbUser, input);
        blob(entry.dbRole, input);
        for (int field = 0; field < Fields.FIRST_COLUMN; field++) {
            field(fields, field, salts, redacted);
        }
        content(fields, salts, redacted);
        digest.update(input.array(), 0, input.size());
        Sha256.finish(digest, state, 0);
        ByteBuffer.wrap(state)
                .putLong(Segment.VERSION_AT, entry.place.version())
                .putLong(Segment.TIME_AT, entry.time);
    }

    static void blob(byte @Nullable [] value, JsonBuffer out) {
        if (value == null) {
            out.appendInt32(ABSENT);
        } else {
            out.appendInt32(value.length).append(value);
        }
    }

    private void content(Fields fields, byte[] salts, Map<Integer, byte[]> redacted) {
        var cells = fields.cells;
        if (cells == null) {
            blob(fields.entry.changed, input.append((byte) 0));
            blob(fields.entry.detail, input);
            blob(fields.entry.after, input);
            blob(fields.entry.before, input);
            return;
        }
        input.append(cells.form()).appendInt32(cells.columns.size());
        for (int column = 0; column < cells.columns.size(); column++) {
            if (cells.hasImages()) {
                cells.columns.writeName(column, input);
            }
            field(fields, Fields.FIRST_COLUMN + column, salts, redacted);
        }
        if (cells.changedSecrets() != null) {
            blob(cells.changedSecrets(), input);
        }
    }

    private void field(Fields fields, int field, byte[] salts, Map<Integer, byte[]> redacted) {
        byte[] kept = redacted.isEmpty() ? null : redacted.get(field);
        if (kept != null) {
            input.append((byte) 1).append(kept);
        } else if (fields.isImplied(field)) {
            input.append((byte) 0);
        } else {
            input.append((byte) 1).append(commit(fields, field, salts));
        }
    }
}
