package dev.tidemark.feed.net;

import dev.tidemark.catalog.Table;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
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
import java.util.Map;
import java.util.UUID;

/**
 * A range that has net changes: no reset lies inside it, and each table counts from its last truncate.
 *
 * @param showsEvents whether the caller may see all its events. If so, no table had a forbidden name only for a while
 *     inside it, and a key's first and last entry tell whether all of them may be seen.
 */
record NetRange(
        Coverage coverage, Position after, Position until, Map<Integer, Position> truncates, boolean showsEvents) {
    static NetRange of(LogStore log, Connection connection, Coverage coverage, Range range) throws SQLException {
        Position after = range.after().position();
        Position until = range.until().position();
        var truncates = new HashMap<Integer, Position>();
        boolean showsEvents = true;
        try (var events =
                log.open(connection, LogQuery.within(coverage, after, until).events())) {
            for (Entry event = events.next(); event != null; event = events.next()) {
                if (event.breaksHistory()) {
                    throw incomplete(requireShown(coverage, event), "was reset (" + event.reason() + ")");
                } else if (coverage.endsWith(event)) {
                    throw incomplete(event, "left the schema");
                } else if (event.op() == Op.TRUNCATE) {
                    truncates.put(event.tableId(), event.at());
                }
                showsEvents &= coverage.shows(event);
            }
        }
        return new NetRange(coverage, after, until, truncates, showsEvents);
    }

    /** Fails the first page, not a later one. In a wider scope, a keyless table matters only if its rows changed. */
    void requireKeys(LogStore log, Connection connection) throws SQLException {
        if (coverage.scope().kind() == Scope.Kind.TABLES) {
            coverage.tables().forEach(Table::requireKey);
        }
        var keyless = coverage.tables().stream()
                .filter(table -> table.shape().keyColumns().isEmpty())
                .map(Table::id)
                .toList();
        try (var entries =
                log.open(connection, LogQuery.of(keyless, after, until).expecting(10))) {
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                var unused = counts(entry);
            }
        }
    }

    LogQuery entriesAfter(Position position) {
        return LogQuery.within(coverage, position, until);
    }

    /** What an entry that counts is collapsed by. A truncate has no row, and no row's id has a negative table id. */
    static UUID keyOf(Entry entry) {
        return entry.rowId() == null ? new UUID(-1, entry.tableId()) : entry.rowId();
    }

    /** Only the table's entries after this position count. */
    Position startOf(int tableId) {
        return truncates.getOrDefault(tableId, after);
    }

    /** Whether the entry bears on the answer. Throws if it does and cannot be used. */
    boolean counts(Entry entry) {
        int order = entry.at().compareTo(startOf(entry.tableId()));
        if (!(entry.op().changesOneRow() ? order > 0 : order == 0)) {
            return false;
        }
        requireShown(entry);
        if (entry.op().changesOneRow() && entry.rowId() == null) {
            if (!entry.shape().keyColumns().isEmpty()) {
                throw incomplete(entry, "has a change whose key was erased");
            }
            throw new ApiException(
                    ErrorCode.KEY_REQUIRED,
                    entry.shape().name() + " changed in this range, and has no key to collapse its changes by.",
                    "Name only tables that have one with table=, or read /v1/changes.");
        }
        return true;
    }

    Entry requireShown(Entry entry) {
        return requireShown(coverage, entry);
    }

    private static Entry requireShown(Coverage coverage, Entry entry) {
        if (!coverage.shows(entry)) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN,
                    "In part of this range, a table had a name that this key may not read.",
                    "Start the range after the table got its present name.");
        }
        return entry;
    }

    private static ApiException incomplete(Entry entry, String what) {
        return new ApiException(
                ErrorCode.HISTORY_INCOMPLETE,
                entry.shape().name() + " " + what + " in version " + entry.version() + ", at "
                        + Times.format(entry.mark().committedAt()) + ".",
                "Reload that table, or ask for a range on either side of that version.");
    }
}
