package dev.tidemark.log.store;

import static dev.tidemark.log.store.LogSql.params;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Finds the rows of a table that were deleted after one position and up to another. */
public record Deletes(Connection connection, int tableId, Position after, Position until) {
    @SuppressWarnings("ArrayRecordComponent")
    public record Delete(Position at, UUID rowId, int shapeId, byte[] key) {}

    /** The log was searched up to {@code until}. */
    public record Found(List<Delete> deletes, Position until) {}

    private static final int ENTRIES_PER_SEARCH = 50_000;
    private static final int DELETES_PER_SEARCH = 1000;

    /** Each row's first delete, in a bounded stretch of the log that starts at {@code from}. */
    public Found firstOfEachRow(Position from) throws SQLException {
        var start = from.max(beforeNextDelete(from));
        if (!start.isBefore(until)) {
            return new Found(List.of(), until);
        }
        var end = Sql.first(
                        connection,
                        """
                        select version, position from tidemark.log where table_id = any (array[?]) and %s
                         order by table_id, version, position offset ? limit 1""".formatted(LogSql.IN_RANGE),
                        LogSql::position,
                        params(tableId, start, until, ENTRIES_PER_SEARCH))
                .orElse(until);
        var deletes = Sql.list(
                connection,
                """
                select version, position, row_id, shape_id, key from tidemark.log d
                 where table_id = any (array[?]) and op = 'D' and row_id is not null and %s
                   and (version, position) = (select version, position from tidemark.log
                                               where row_id = any (array[d.row_id]) and row_id is not null
                                                 and (version, position) > (?, ?) and op = 'D'
                                               order by row_id, version, position limit 1)
                 order by table_id, version, position limit ?""".formatted(LogSql.between(start, end)),
                row -> new Delete(
                        LogSql.position(row),
                        row.getObject("row_id", UUID.class),
                        row.getInt("shape_id"),
                        row.getBytes("key")),
                params(tableId, after, DELETES_PER_SEARCH));
        boolean full = deletes.size() == DELETES_PER_SEARCH;
        return new Found(deletes, full ? deletes.get(DELETES_PER_SEARCH - 1).at() : end);
    }

    /** A key is erased only once its row is gone, so more deletes than inserts mean that one existed at the start. */
    public boolean includeRowWithErasedKey() throws SQLException {
        return Sql.one(connection, """
                select count(*) filter (where op = 'D') > count(*) filter (where op = 'I')
                  from (select op, version, position from tidemark.log
                         where table_id = ? and erased is not null and row_id is null offset 0) keyless
                 where (version, position) > (?, ?)""", row -> row.getBoolean(1), params(tableId, after));
    }

    /** Jumps over the stretches whose tallies show no delete. */
    private Position beforeNextDelete(Position from) throws SQLException {
        return Position.endOf(Sql.one(connection, """
                select coalesce((select first_version - 1 from tidemark.tally
                                  where table_id = ? and last_version >= ? and op = 'D' order by last_version limit 1),
                                (select version from tidemark.tally_progress))""", row -> row.getLong(1), tableId, from.version()));
    }
}
