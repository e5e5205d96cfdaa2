package dev.tidemark.audit.past;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Finds the rows that have been deleted since a moment. */
final class DeleteStore {
    @SuppressWarnings("ArrayRecordComponent")
    record Delete(Position at, UUID rowId, byte[] key) {}

    /** @param until how far the log was searched */
    record Found(List<Delete> deletes, Position until) {}

    private static final int ENTRIES_PER_SEARCH = 50_000;
    private static final int DELETES_PER_SEARCH = 1000;

    private DeleteStore() {}

    /** Each row's first delete after the moment, in a bounded stretch of the log. */
    static Found firstDeletes(Connection connection, Moment moment, Position from) throws SQLException {
        var after = from.max(beforeNextDelete(connection, moment, from));
        if (!after.isBefore(moment.head)) {
            return new Found(List.of(), moment.head);
        }
        var until = Sql.first(
                        connection,
                        """
                        select version, position from tidemark.log
                         where table_id = any (array[?]) and (version, position) > (?, ?) and version <= ?
                         order by table_id, version, position offset ? limit 1""",
                        DeleteStore::position,
                        moment.table.id(),
                        after.version(),
                        after.position(),
                        moment.head.version(),
                        ENTRIES_PER_SEARCH)
                .orElse(moment.head);
        var deletes = Sql.list(
                connection,
                """
                select version, position, row_id, key from tidemark.log d
                 where table_id = any (array[?]) and op = 'D' and row_id is not null and %s
                   and (version, position) = (select version, position from tidemark.log
                                               where row_id = any (array[d.row_id]) and row_id is not null
                                                 and (version, position) > (?, ?) and op = 'D'
                                               order by row_id, version, position limit 1)
                 order by table_id, version, position limit ?""".formatted(LogStore.between(after, until)),
                row -> new Delete(position(row), row.getObject("row_id", UUID.class), row.getBytes("key")),
                moment.table.id(),
                moment.at.version(),
                moment.at.position(),
                DELETES_PER_SEARCH);
        return new Found(
                deletes,
                deletes.size() == DELETES_PER_SEARCH
                        ? deletes.get(DELETES_PER_SEARCH - 1).at()
                        : until);
    }

    /** Those of the rows that have a delete between the moment and the head. */
    static Set<UUID> deletedSince(Connection connection, Moment moment, List<UUID> rowIds) throws SQLException {
        return Set.copyOf(Sql.list(
                connection,
                """
                select asked.id
                  from unnest(?::uuid[]) asked (id),
                       lateral (select from tidemark.log
                                 where row_id = any (array[asked.id]) and row_id is not null and op = 'D'
                                   and (version, position) > (?, ?) and (version, position) <= (?, ?)
                                 order by row_id, version, position limit 1) found""",
                row -> row.getObject(1, UUID.class),
                rowIds.toArray(UUID[]::new),
                moment.at.version(),
                moment.at.position(),
                moment.head.version(),
                moment.head.position()));
    }

    /** A key is erased only once its row is gone, so more deletes than inserts mean that one existed at the moment. */
    static boolean hadRowWithErasedKey(Connection connection, Moment moment) throws SQLException {
        return Sql.one(
                connection,
                """
                select count(*) filter (where op = 'D') > count(*) filter (where op = 'I')
                  from (select op, version, position from tidemark.log
                         where table_id = ? and erased is not null and row_id is null offset 0) keyless
                 where (version, position) > (?, ?)""",
                row -> row.getBoolean(1),
                moment.table.id(),
                moment.at.version(),
                moment.at.position());
    }

    /** Jumps over the stretches whose tallies show no delete. */
    private static Position beforeNextDelete(Connection connection, Moment moment, Position after) throws SQLException {
        return Position.endOf(Sql.one(connection, """
                select coalesce((select first_version - 1 from tidemark.tally
                                  where table_id = ? and last_version >= ? and op = 'D' order by last_version limit 1),
                                (select version from tidemark.tally_progress))""", row -> row.getLong(1), moment.table.id(), after.version()));
    }

    private static Position position(ResultSet row) throws SQLException {
        return new Position(row.getLong("version"), row.getInt("position"));
    }
}
