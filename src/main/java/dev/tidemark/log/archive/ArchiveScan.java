package dev.tidemark.log.archive;

import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.store.Stamp;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query's entries of all its tables, in log order. A row group is fetched only once the scan has come to its start. */
public final class ArchiveScan implements AutoCloseable {
    /** What all tables together may hold decoded. A table whose share is less than a row group decodes that again. */
    private static final long HELD_BYTES = 8 << 20;

    private final Connection connection;
    private final GroupReader reader;
    private final ArchiveQuery query;
    private final int groupsPerLookup;
    private final Comparator<Position> order;
    private final PriorityQueue<TableCursor> ahead;
    private final LargeRowTurn turn = new LargeRowTurn();

    ArchiveScan(Connection connection, GroupReader reader, ArchiveQuery query, int groupsPerLookup)
            throws SQLException {
        this.connection = connection;
        this.reader = reader;
        this.query = query;
        this.groupsPerLookup = groupsPerLookup;
        order = query.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        ahead = new PriorityQueue<>(Comparator.comparing(cursor -> cursor.next, order));
        GroupLookup.groups(connection, GroupLookup.tables(connection, query), query, groupsPerLookup).stream()
                .collect(Collectors.groupingBy(group -> group.file().tableId()))
                .forEach((tableId, groups) -> ahead.add(new TableCursor(tableId, groups)));
    }

    /** If not, it may still find nothing. */
    public boolean isEmpty() {
        return ahead.isEmpty();
    }

    /** Null at the end. */
    public @Nullable ArchivedEntry next() throws SQLException {
        return nextBefore(null);
    }

    /** The next entry if it comes before the position, in the query's direction. */
    public @Nullable ArchivedEntry nextBefore(@Nullable Position limit) throws SQLException {
        while (!ahead.isEmpty() && (limit == null || order.compare(ahead.element().next, limit) < 0)) {
            TableCursor cursor = ahead.remove();
            ArchivedEntry entry = cursor.held.poll();
            if (entry == null) {
                cursor.fill();
            }
            if (cursor.settle()) {
                ahead.add(cursor);
            }
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public void close() {
        turn.close();
    }

    private final class TableCursor {
        final Deque<ArchivedEntry> held = new ArrayDeque<>();

        /** Of the first held entry, or else the earliest place at which there can be one. */
        Position next;

        private final int tableId;
        private final Deque<StoredGroup> groups;
        private boolean mayHaveMoreGroups;

        /** How many entries of the first group have been looked at. */
        private int passed;

        private Position reached;
        private Map.@Nullable Entry<StoredFile, Stamp> stamped;

        TableCursor(int tableId, List<StoredGroup> first) {
            this.tableId = tableId;
            groups = new ArrayDeque<>(first);
            mayHaveMoreGroups = first.size() == groupsPerLookup;
            next = first.get(0).start(query.descending());
            reached = next;
        }

        /** Returns whether it may have more. */
        boolean settle() {
            if (!held.isEmpty()) {
                next = held.element().at();
            } else {
                next = passed > 0 || groups.isEmpty()
                        ? reached
                        : groups.element().start(query.descending());
            }
            return !held.isEmpty() || !groups.isEmpty() || mayHaveMoreGroups;
        }

        void fill() throws SQLException {
            if (groups.isEmpty()) {
                groups.addAll(GroupLookup.groups(
                        connection, List.of(tableId), query.beyond(tableId, reached), groupsPerLookup));
                mayHaveMoreGroups = groups.size() == groupsPerLookup;
                return;
            }
            StoredGroup group = groups.element();
            List<ArchivedEntry> entries =
                    group.entries() == 0 ? List.of() : reader.read(group, stampOf(group.file()), turn);
            for (long room = HELD_BYTES / (ahead.size() + 1); room > 0 && passed < entries.size(); passed++) {
                ArchivedEntry entry = entries.get(query.descending() ? entries.size() - 1 - passed : passed);
                reached = entry.at();
                if (entry.op().changesOneRow()
                        && query.spans(entry.at())
                        && query.wanted().test(entry)) {
                    held.add(entry);
                    room -= entry.size();
                }
            }
            if (passed == entries.size()) {
                reached = groups.remove().end(query.descending());
                passed = 0;
            }
        }

        private Stamp stampOf(StoredFile file) {
            if (stamped == null || !stamped.getKey().equals(file)) {
                stamped = Map.entry(file, reader.stamp(file));
            }
            return stamped.getValue();
        }
    }
}
