package dev.tidemark.sync.pull;

import dev.tidemark.rows.LiveRow;
import java.util.List;

/**
 * Live rows from one read, in key order.
 *
 * @param more whether the table has others after them
 * @param asSent whether the query itself applied the caller's one rule. Otherwise the rows have yet to be judged.
 * @param headBefore the rows are no older than this version
 */
record ScannedRows(List<LiveRow> rows, boolean more, boolean asSent, long headBefore) {
    ScannedRows first(int count) {
        return count >= rows.size() ? this : new ScannedRows(rows.subList(0, count), true, asSent, headBefore);
    }

    ScannedRows without(int count) {
        return new ScannedRows(List.copyOf(rows.subList(count, rows.size())), more, asSent, headBefore);
    }
}
