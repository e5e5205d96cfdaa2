package dev.tidemark.feed.changes;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.Range;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Fills one page with a range's matching entries. Each method returns where it stopped, or empty at the range's end. */
final class ChangeScan {
    interface ItemWriter {
        /** With {@code last} true if no later entry of its transaction matches. */
        void write(Entry entry, boolean last);
    }

    private final Items items;
    private final Predicate<Entry> filter;
    private final ItemWriter writer;
    private final long maxSkippedBytes;
    private long skippedBytes;
    private @Nullable Entry stoppedAt;

    ChangeScan(Items items, Predicate<Entry> filter, long maxSkippedBytes, ItemWriter writer) {
        this.maxSkippedBytes = maxSkippedBytes;
        this.items = items;
        this.filter = filter;
        this.writer = writer;
    }

    /** @param entries up to the end of the range's last transaction, even if the range ends inside it */
    Optional<Mark> ascending(Entries entries, Range range) throws SQLException {
        return ascending(entries.next(), entries, range);
    }

    /** The same after one entry has been taken out: where the page before stopped. */
    Optional<Mark> ascending(@Nullable Entry first, Entries entries, Range range) throws SQLException {
        Mark reached = range.after();
        // An entry is held until the one after it shows whether it was its transaction's last.
        Entry held = null;
        for (Entry entry = first; entry != null; entry = entries.next()) {
            boolean matches = filter.test(entry);
            if (held != null && (matches || entry.version() != held.version())) {
                boolean last = entry.version() != held.version();
                writer.write(held, last);
                reached = last ? held.mark().endOfVersion() : held.mark();
                held = null;
            }
            if (held != null) {
                continue;
            }
            if (entry.at().isAfter(range.until().position())) {
                return Optional.empty();
            }
            if (mustStopAt(entry, matches)) {
                stoppedAt = entry;
                return Optional.of(reached);
            }
            if (matches) {
                held = entry;
            } else {
                reached = entry.mark();
            }
        }
        if (held != null) {
            writer.write(held, true);
        }
        return Optional.empty();
    }

    /** The entry that an ascending scan took out and left for the next page. */
    @Nullable
    Entry stoppedAt() {
        return stoppedAt;
    }

    /** @param matchFollows whether the range ends inside a transaction that has a matching entry beyond it */
    Optional<Mark> descending(Entries entries, Range range, boolean matchFollows) throws SQLException {
        Mark reached = range.until();
        long newerVersion = matchFollows ? reached.version() : -1;
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            boolean matches = filter.test(entry);
            if (mustStopAt(entry, matches)) {
                return Optional.of(reached);
            }
            if (matches) {
                writer.write(entry, entry.version() != newerVersion);
                newerVersion = entry.version();
            }
            reached = entry.mark().previous();
        }
        return Optional.empty();
    }

    private boolean mustStopAt(Entry entry, boolean matches) {
        if (matches) {
            return items.isFull();
        }
        boolean spent = skippedBytes > maxSkippedBytes;
        skippedBytes += entry.size();
        return spent;
    }
}
