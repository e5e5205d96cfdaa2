package dev.tidemark.log.search;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Several streams that have one direction and no entry in common, as one. */
public final class InterleavedEntries implements Entries {
    private record Ahead(Entry entry, Entries rest) {}

    private final List<Entries> parts;
    private final PriorityQueue<Ahead> ahead;

    /** Taken from only when the next entry is asked for, since finding it may be a long search. */
    private final List<Entries> due;

    private InterleavedEntries(List<Entries> parts, boolean descending) {
        this.parts = parts;
        Comparator<Ahead> ascending = Comparator.comparing(next -> next.entry().at());
        ahead = new PriorityQueue<>(descending ? ascending.reversed() : ascending);
        due = new ArrayList<>(parts);
    }

    public static Entries of(List<Entries> parts, boolean descending) {
        return parts.size() == 1 ? parts.get(0) : new InterleavedEntries(parts, descending);
    }

    @Override
    public @Nullable Entry next() throws SQLException {
        for (Entries part : due) {
            Entry entry = part.next();
            if (entry != null) {
                ahead.add(new Ahead(entry, part));
            }
        }
        due.clear();
        Ahead first = ahead.poll();
        if (first == null) {
            return null;
        }
        due.add(first.rest());
        return first.entry();
    }

    @Override
    public void close() throws SQLException {
        Entries.closeAll(parts);
    }
}
