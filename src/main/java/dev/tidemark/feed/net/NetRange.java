package dev.tidemark.feed.net;

import dev.tidemark.catalog.Table;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Which of a range's entries make its net changes. Each table counts from its horizon or its last truncate. A gap is
 * refused, unless the caller asked for a partial answer: then the entries on both sides of it are collapsed. So they
 * always are around a gap of single columns, which the items list as unknown.
 */
final class NetRange {
    private static final String NO_KEY = "no_key";
    private static final String KEY_ERASED = "key_erased";
    private static final String LEFT_SCHEMA = "left_schema";

    private final Coverage coverage;
    private final Range range;
    private final boolean partial;
    private final Position after;
    private final Map<Integer, Position> starts = new HashMap<>();
    private final Set<Gap> gaps = new LinkedHashSet<>();
    private final RangeShapes shapes = new RangeShapes();
    private boolean showsEvents = true;

    private NetRange(Coverage coverage, Range range, boolean partial) {
        this.coverage = coverage;
        this.range = range;
        this.partial = partial;
        after = range.keptAfter().position();
    }

    static NetRange of(LogStore log, Connection connection, Coverage coverage, Range range, boolean partial)
            throws SQLException {
        var net = new NetRange(coverage, range, partial);
        range.gaps().forEach(net::take);
        try (var events = log.open(connection, net.entriesAfter(net.after).events())) {
            for (Entry event = events.next(); event != null; event = events.next()) {
                net.take(event);
            }
        }
        return net;
    }

    Coverage coverage() {
        return coverage;
    }

    RangeShapes shapes() {
        return shapes;
    }

    Position after() {
        return after;
    }

    Position until() {
        return range.until().position();
    }

    /**
     * Whether the caller may see all its events. If so, no table had a forbidden name only for a while inside it, and
     * a key's first and last entry tell whether all of them may be seen.
     */
    boolean showsEvents() {
        return showsEvents;
    }

    /** The range's gaps, and those that the entries read so far have shown. */
    List<NamedGap> gaps() {
        return NamedGap.of(gaps, coverage);
    }

    /** Tells on the first page, not a later one. In a wide scope, a keyless table matters only if its rows changed. */
    void checkKeys(LogStore log, Connection connection) throws SQLException {
        for (Table table : coverage.tables()) {
            if (!table.shape().keyColumns().isEmpty()) {
                continue;
            }
            if (!partial && coverage.scope().kind() == Scope.Kind.TABLES) {
                table.requireKey();
            }
            var query = LogQuery.of(List.of(table.id()), startOf(table.id()), until());
            try (var entries = log.open(connection, query.expecting(10))) {
                Entry entry = entries.next();
                while (entry != null && !entry.op().changesOneRow()) {
                    entry = entries.next();
                }
                var unused = entry != null && counts(entry);
            }
        }
    }

    LogQuery entriesAfter(Position position) {
        return LogQuery.within(coverage, position.max(after), until()).inDatabase();
    }

    /** What an entry that counts is collapsed by. A truncate has no row, and no row's id has a negative table id. */
    static UUID keyOf(Entry entry) {
        return entry.rowId() == null ? new UUID(-1, entry.tableId()) : entry.rowId();
    }

    /** Only the table's entries after this position count. */
    Position startOf(int tableId) {
        return starts.getOrDefault(tableId, after);
    }

    /** Whether the entry bears on the answer. If it would and cannot be used, that is an error or a gap. */
    boolean counts(Entry entry) {
        int order = entry.at().compareTo(startOf(entry.tableId()));
        if (!(entry.op().changesOneRow() ? order > 0 : entry.op() == Op.TRUNCATE && order == 0 && range.keeps(entry))) {
            return false;
        }
        requireShown(entry);
        if (!entry.op().changesOneRow() || entry.rowId() != null) {
            return true;
        }
        boolean keyless = entry.shape().keyColumns().isEmpty();
        if (partial) {
            addWholeRange(entry.tableId(), keyless ? NO_KEY : KEY_ERASED);
            return false;
        }
        throw keyless
                ? new ApiException(
                        ErrorCode.KEY_REQUIRED,
                        entry.shape().name() + " changed in this range, and has no key to collapse its changes by.",
                        "Add partial=true for the other tables, or read /v1/changes.")
                : incomplete(entry.shape().name() + " has a change whose key was erased " + place(entry.mark()));
    }

    Entry requireShown(Entry entry) {
        if (!coverage.shows(entry)) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN,
                    "In part of this range, a table was in a schema that this key may not read.",
                    "Start the range after the table was moved, or add partial=true.");
        }
        return entry;
    }

    private void take(Gap gap) {
        Mark end = gap.until();
        if (!partial && isRefused(gap)) {
            var named = NamedGap.of(gap, coverage);
            throw incomplete(named.table() + " has a gap (" + gap.reason() + ") "
                    + (end == null ? "since " + named.from() : "that ends " + place(end)));
        }
        if (end != null && gap.is(ResetReason.KEY_CHANGED.label())) {
            // Under the earlier key the same values named other rows, so the two sides cannot be collapsed.
            gaps.add(new Gap(gap.tableId(), range.after(), end, gap.reason()));
            startAfter(gap.tableId(), end.position());
            return;
        }
        gaps.add(gap);
        if (end != null && (gap.isGone() || (partial && gap.is(Gap.NOT_GRANTED)))) {
            startAfter(gap.tableId(), end.position());
        }
    }

    /** A table that was stopped before its part of the range must not refuse its schema's net changes for ever. */
    private boolean isRefused(Gap gap) {
        boolean stoppedEarlier = gap.until() == null
                && (!gap.isNewAfter(range.after()) || gap.after().equals(range.horizonOf(gap.tableId())));
        return !gap.precedesHistory()
                && gap.columns().isEmpty()
                && !(stoppedEarlier && coverage.scope().isWide());
    }

    private void take(Entry event) {
        if (!range.keeps(event)) {
            return;
        }
        if (coverage.endsWith(event)) {
            if (!partial) {
                throw incomplete(event.shape().name() + " left the schema " + place(event.mark()));
            }
            addWholeRange(event.tableId(), LEFT_SCHEMA);
            startAfter(event.tableId(), Position.endOf(until().version()));
        } else if (event.op() == Op.TRUNCATE) {
            startAfter(event.tableId(), event.at());
        }
        showsEvents &= coverage.shows(event);
        shapes.take(event);
    }

    private void startAfter(int tableId, Position start) {
        starts.put(tableId, startOf(tableId).max(start));
    }

    private void addWholeRange(int tableId, String reason) {
        gaps.add(new Gap(tableId, range.after(), range.until(), reason));
    }

    private static String place(Mark mark) {
        return "in version " + mark.version() + ", at " + mark.committedAtText();
    }

    private static ApiException incomplete(String what) {
        return new ApiException(
                ErrorCode.HISTORY_INCOMPLETE,
                what + ".",
                "Reload that table, ask for a range on either side, or add partial=true for what is known.");
    }
}
