package dev.tidemark.log.store;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Several ordered scans as one. It compares positions alone, so only the entry that is returned gets loaded. */
final class MergedEntries implements Entries {
    private final List<EntryScan> scans;
    private final PriorityQueue<EntryScan> ahead;

    MergedEntries(List<EntryScan> scans, boolean descending) throws SQLException {
        this.scans = scans;
        var ascending = Comparator.comparing(EntryScan::position);
        ahead = new PriorityQueue<>(descending ? ascending.reversed() : ascending);
        for (var scan : scans) {
            requeue(scan);
        }
    }

    @Override
    public @Nullable Entry next() throws SQLException {
        var scan = ahead.poll();
        if (scan == null) {
            return null;
        }
        var entry = scan.entry();
        requeue(scan);
        return entry;
    }

    @Override
    public void close() throws SQLException {
        Entries.closeAll(scans);
    }

    private void requeue(EntryScan scan) throws SQLException {
        if (scan.advance()) {
            ahead.add(scan);
        }
    }
}
