package dev.tidemark.subscription.batch;

import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A page of entries while it fills. */
final class StreamPage {
    private final PageSize size;
    private final boolean snapshots;
    private final List<Entry> taken = new ArrayList<>();
    private final Set<Integer> resetTables = new HashSet<>();
    private boolean snapshotDue;
    private Mark reached;
    private @Nullable Entry following;
    private long bytes;
    private long skippedBytes;

    /** A snapshot gives the rows at the end of a transaction, so the page ends with the one in which it falls due. */
    StreamPage(PageSize size, boolean snapshots, boolean snapshotDue, Mark start) {
        this.size = size;
        this.snapshots = snapshots;
        this.snapshotDue = snapshotDue;
        reached = start;
    }

    /** Returns where it stopped, or empty at the end of the entries. */
    Optional<Mark> fill(Entries entries, Predicate<Entry> wanted) throws SQLException {
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            boolean matches = wanted.test(entry);
            boolean newCommit = entry.version() != reached.version();
            if ((snapshotDue && newCommit) || (matches ? hasNoRoomFor(entry) : hasSkippedEnough(entry))) {
                following = entry;
                return Optional.of(newCommit ? reached.endOfVersion() : reached);
            }
            if (matches) {
                take(entry);
            } else {
                skippedBytes += entry.size();
            }
            reached = entry.mark();
        }
        return Optional.empty();
    }

    List<BatchItem> items() {
        return IntStream.range(0, taken.size())
                .mapToObj(i -> BatchItem.logged(taken.get(i), i + 1 < taken.size() ? taken.get(i + 1) : following))
                .toList();
    }

    boolean resets(int tableId) {
        return resetTables.contains(tableId);
    }

    private void take(Entry entry) {
        taken.add(entry);
        bytes += entry.sizeWithWholeRows();
        if (snapshots && entry.op() == Op.RESET) {
            resetTables.add(entry.tableId());
            snapshotDue = true;
        }
    }

    private boolean hasNoRoomFor(Entry entry) {
        return !taken.isEmpty() && (taken.size() >= size.items() || bytes + entry.sizeWithWholeRows() > size.bytes());
    }

    /** Not inside the last item's transaction, of which it is not yet known whether more of it matches. */
    private boolean hasSkippedEnough(Entry entry) {
        return skippedBytes > Searches.BYTES_PER_PAGE
                && (taken.isEmpty() || taken.get(taken.size() - 1).version() != entry.version());
    }
}
