package dev.tidemark.log.archive;

import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.ArchivedEntry;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads archived entries. They are inserts, updates and deletes: all other entries stay in the database, and the copies
 * of truncates and resets in the files are only for other programs. One transaction moves entries from the log to the
 * list of files, so a snapshot sees each in exactly one place.
 */
@Singleton
public class Archive {
    private static final int GROUPS_PER_LOOKUP = 16;

    private final GroupReader reader;

    Archive(GroupReader reader) {
        this.reader = reader;
    }

    /** How far the table is archived, or the origin. */
    public static Position horizon(Connection connection, int tableId) throws SQLException {
        return Sql.first(
                        connection,
                        "select version, position from tidemark.archive_horizon where table_id = ?",
                        row -> new Position(row.getLong(1), row.getInt(2)),
                        tableId)
                .orElse(Position.ORIGIN);
    }

    public ArchiveScan open(Connection connection, ArchiveQuery query) throws SQLException {
        return new ArchiveScan(connection, reader, query, GROUPS_PER_LOOKUP);
    }

    /** For a short range. The scan runs no statement once it is open, so the connection may be busy with a COPY. */
    public ArchiveScan openDetached(Connection connection, ArchiveQuery query) throws SQLException {
        return new ArchiveScan(connection, reader, query, Integer.MAX_VALUE);
    }

    /** The tables in which the query finds something. */
    public List<Integer> tablesWith(Connection connection, ArchiveQuery query) throws SQLException {
        var found = new ArrayList<Integer>();
        for (int tableId : GroupLookup.tables(connection, query)) {
            try (var scan = open(connection, query.beyond(tableId, query.after()))) {
                if (scan.next() != null) {
                    found.add(tableId);
                }
            }
        }
        return found;
    }

    /** It reads only the row groups at the range's ends. */
    public long count(Connection connection, int tableId, Position after, Position until) throws SQLException {
        var range = ArchiveQuery.of(List.of(tableId), after, until);
        long count = 0;
        for (var group :
                GroupLookup.groups(connection, GroupLookup.tables(connection, range), range, Integer.MAX_VALUE)) {
            count += range.spans(group.first().position())
                            && range.spans(group.last().position())
                    ? group.entries()
                    : read(group)
                            .filter(entry -> entry.op().changesOneRow() && range.spans(entry.at()))
                            .count();
        }
        return count;
    }

    /** The table's newest entry in the range. It throws while the store is out of reach, but not for a file that is lost. */
    public Optional<Mark> newest(Connection connection, int tableId, Position after, Position until)
            throws SQLException {
        var range = ArchiveQuery.of(List.of(tableId), after, until);
        var groups = GroupLookup.groups(connection, GroupLookup.tables(connection, range), range.inOrder(true), 1);
        if (groups.isEmpty()) {
            return Optional.empty();
        }
        StoredGroup group = groups.get(0);
        if (range.spans(group.last().position())) {
            reader.isThere(group.file());
            return Optional.of(group.last());
        }
        return read(group)
                .filter(entry -> range.spans(entry.at()))
                .map(ArchivedEntry::mark)
                .reduce(Mark::max);
    }

    private Stream<ArchivedEntry> read(StoredGroup group) {
        try (var turn = new LargeRowTurn()) {
            return reader.read(group, reader.stamp(group.file()), turn).stream();
        }
    }
}
