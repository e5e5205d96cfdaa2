package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.TableView;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a table's live rows. They are newer than the pass's base, so the target moves to a version sealed later. */
final class Load {
    private final Pull pull;
    private final Sources sources;
    private final PageItems page;
    private final TableScan scan;
    private final TableView table;
    private final long base;

    Load(Pull pull, RowsReadAhead readAhead) {
        this.pull = pull;
        sources = pull.sources;
        page = pull.page;
        scan = new TableScan(pull, readAhead);
        table = scan.table();
        base = pull.progress.pass().base();
    }

    /** Returns false when the page is complete. */
    boolean run() {
        int rows = page.room();
        if (rows == 0) {
            return false;
        }
        while (sendBatch(rows) && page.room() > 0 && !sources.isOverdue()) {
            rows = page.nextBatch();
        }
        return true;
    }

    /** Returns whether it passed over rows, and the table has more. */
    private boolean sendBatch(int rows) {
        var read = scan.resume(rows);
        // A LiveRead is always right, but it puts every membership value into the query, which is slow. A join with the
        // membership tables gives the same rows as long as no membership changes.
        if (read == null && table.hasOneRule()) {
            read = scan.read(table.visibleRows(pull.progress.pass().params()), true, rows);
            if (read == null) {
                return false;
            }
        }
        if (read == null || (read.asSent() && membershipsChangedAfter(read.headBefore()))) {
            read = scan.read(new LiveRead(pull, table).query(), false, rows);
        }
        return read != null && send(read);
    }

    private boolean send(ScannedRows read) {
        pull.progress.loadedAt(sources.head().version());
        Function<LiveRow, byte @Nullable []> rowToSend = read.asSent()
                ? live -> table.sendVisible(live.row())
                : new LiveRead(pull, table, read.headBefore()).rowToSend();
        var left = accessChangedAfter(read.headBefore());
        left.addAll(leftToReplay(read.rows()));
        int passed = 0;
        for (var live : read.rows()) {
            byte[] row = rowToSend.apply(live);
            if (row != null && (left.isEmpty() || !left.contains(rowId(live)))) {
                if (!page.fits(new ItemKey(table.id(), live.key()))) {
                    break;
                }
                page.upsert(table, live.key(), row, live.tooLarge());
            }
            passed++;
        }
        scan.pass(passed);
        return passed == read.rows().size() && read.more() && !left.isEmpty();
    }

    /** An upsert needs access now, so a row that has changed hands since it was read is left to the replay. */
    private Set<UUID> accessChangedAfter(long version) {
        long head = sources.head().version();
        var changed = new HashSet<UUID>();
        if (table.isFiltered() && version < head) {
            var visibility = pull.visibility(table);
            var interest = Map.of(table.id(), visibility.interest(table.id()));
            sources.entries(interest, Position.endOf(version), sources.end(), entry -> {
                if (entry.rowId() != null
                        && (!visibility.canJudge(entry)
                                || visibility.before(entry).columnsAt(head)
                                        != visibility.after(entry).columnsAt(head))) {
                    changed.add(entry.rowId());
                }
                return true;
            });
        }
        return changed;
    }

    private boolean membershipsChangedAfter(long version) {
        return version < sources.head().version()
                && table.memberships().findAny().isPresent()
                && pull.visibility(table).isTouchedAfter(version);
    }

    /**
     * The rows that were inserted since the base, which the replay sends anyway. If the load sent them too, it would
     * never end while writers add more than a page between two pulls. Such rows pile up at the end of the key order, so
     * the others are looked up only if the batch's last row is one of them.
     */
    private Set<UUID> leftToReplay(List<LiveRow> rows) {
        boolean writesPaused = sources.head().version() == pull.previousHead;
        if (writesPaused
                || rows.isEmpty()
                || insertedSinceBase(rows.subList(rows.size() - 1, rows.size())).isEmpty()) {
            return Set.of();
        }
        return insertedSinceBase(rows);
    }

    private Set<UUID> insertedSinceBase(List<LiveRow> rows) {
        return sources.inserted(table.id(), rows.stream().map(this::rowId).toList(), Position.endOf(base));
    }

    private UUID rowId(LiveRow live) {
        return RowId.of(table.id(), live.key());
    }
}
