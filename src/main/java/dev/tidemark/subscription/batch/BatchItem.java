package dev.tidemark.subscription.batch;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.value.json.JsonBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing to deliver. A snapshot's row has the form of an insert at the end of the snapshot's commit.
 *
 * @param last whether it is its transaction's final matching entry
 * @param newKey on the delete of a key change, the key that the row got
 * @param unknown the columns that a snapshot's row leaves out, since a later migration took their values
 */
public record BatchItem(Entry entry, boolean last, byte @Nullable [] newKey, List<String> unknown) {
    static BatchItem logged(Entry entry, @Nullable Entry following) {
        boolean last = following == null || following.version() != entry.version();
        boolean keyChanges = following != null
                && entry.op() == Op.DELETE
                && Arrays.equals(following.previousKey(), entry.key())
                && following.previousKey() != null;
        return new BatchItem(entry, last, following != null && keyChanges ? following.key() : null, List.of());
    }

    public boolean inSnapshot() {
        return entry.position() == Position.END;
    }

    /** A version can come again after a restore, but not with the same time. */
    public JsonBuffer writeId(long run, JsonBuffer out) {
        out.appendLong(entry.version()).append('-');
        if (!inSnapshot()) {
            return out.appendLong(entry.position()).append('-').appendLong(entry.committedMicros());
        }
        return out.appendAscii(Long.toHexString(run) + "-" + entry.committedMicros() + "-"
                + (entry.rowId() == null ? "t" + entry.tableId() : entry.rowId()));
    }
}
