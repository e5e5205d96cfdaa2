package dev.tidemark.sync.source;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.value.json.JsonRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry with its old and new row parsed, once for all columns. A row is null if the log does not have it. */
public record EntryValues(
        Entry entry, @Nullable JsonRow before, @Nullable JsonRow after) {
    /** The value of an entry that may concern anybody, which every reader asks for. PostgreSQL's text cannot hold it. */
    public static final String ANY = "\0";

    public static EntryValues of(Entry entry) {
        return entry.op().changesOneRow()
                ? new EntryValues(entry, parsed(entry.before()), parsed(entry.after()))
                : new EntryValues(entry, null, null);
    }

    /** The values under which the entry is found. A row that moves is found by both its old and its new one. */
    public List<String> in(TopicColumn column) {
        if (hides(column)) {
            return List.of(ANY);
        }
        String old = before == null ? null : column.valueIn(entry.shape(), before);
        String next = after == null ? null : column.valueIn(entry.shape(), after);
        if (old == null) {
            return next == null ? List.of() : List.of(next);
        }
        return next == null || next.equals(old) ? List.of(old) : List.of(old, next);
    }

    /** True for an entry of the whole table, and where an erasure took the key or this column. */
    boolean hides(TopicColumn column) {
        return !entry.op().changesOneRow()
                || entry.key() == null
                || (entry.erased() != null && entry.erasedColumnIds().contains(column.id()));
    }

    private static @Nullable JsonRow parsed(byte @Nullable [] row) {
        return row == null ? null : JsonRow.of(row);
    }
}
