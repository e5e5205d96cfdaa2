package dev.tidemark.log.index;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.EntriesLeaving;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The statements that change {@code tidemark.value_index}. New entries, a new column and an erasure all leave a hole,
 * and filling holes is the one way in which it grows. Each change needs {@link #lock}, in a read-committed transaction.
 */
@Singleton
public class IndexStore {
    /** A block or a hole: one column's entries after one position and up to another. */
    public record Extent(long columnKey, int tableId, Position after, Position until) {
        public Extent between(Position newAfter, Position newUntil) {
            return new Extent(columnKey, tableId, newAfter, newUntil);
        }
    }

    static final String EXTENT = "column_key, table_id, after_version, after_position, until_version, until_position";

    /** The newest block or hole of the column {@code asked.key}. */
    static final String NEWEST = """
            from tidemark.value_index where column_key = asked.key and hash = 0
           order by until_version desc, until_position desc limit 1""";

    public static void lock(Connection connection) throws SQLException {
        Sql.execute(connection, "select from tidemark.value_index_lock for update");
    }

    /** For each of the columns, what lies between its newest block and the head, if that is at least so many entries. */
    public static List<Extent> unindexed(
            Connection connection, Map<Long, Integer> tableIdByKey, long headVersion, int leastEntries)
            throws SQLException {
        return Sql.list(
                connection,
                """
                select asked.key, asked.id, reach.*, ?::bigint, %1$s
                  from unnest(?::bigint[], ?::integer[]) asked (key, id)
                       left join lateral (select until_version, until_position %2$s) newest on true,
                       lateral (select coalesce(until_version, 0) as v, coalesce(until_position, %1$s) as p) reach,
                       lateral (select from tidemark.log
                                 where table_id = any (array[asked.id])
                                   and (version, position) > (reach.v, reach.p) and version <= ?
                                 order by table_id, version, position offset ? limit 1) enough""".formatted(Position.END, NEWEST),
                IndexStore::extent,
                headVersion,
                keys(tableIdByKey.keySet()),
                LogStore.array(List.copyOf(tableIdByKey.values())),
                headVersion,
                leastEntries - 1);
    }

    /** The columns' holes that end after the position, newest first. */
    public static List<Extent> holes(Connection connection, Collection<Long> columnKeys, Position after)
            throws SQLException {
        return Sql.list(connection, """
                select found.*
                  from unnest(?::bigint[]) asked (key),
                       lateral (select %s from tidemark.value_index
                                 where hole and column_key = asked.key and (until_version, until_position) > (?, ?)
                                 order by until_version, until_position offset 0) found
                 order by until_version desc, until_position desc""".formatted(EXTENT), IndexStore::extent, LogSql.params(keys(columnKeys), after));
    }

    public static void addHole(Connection connection, Extent hole) throws SQLException {
        insert(connection, hole, true, new long[0]);
    }

    /** Puts a block in the place of the hole's part after {@code start}. */
    public static void fill(Connection connection, Extent hole, Position start, IndexBlock block) throws SQLException {
        remove(connection, hole);
        if (start.isAfter(hole.after())) {
            addHole(connection, hole.between(hole.after(), start));
        }
        var places = block.encode();
        long[] hashes = keys(places.keySet());
        insert(connection, hole.between(start, hole.until()), false, hashes);
        Sql.update(
                connection,
                """
                insert into tidemark.value_index (column_key, until_version, until_position, hash, places)
                select ?, ?, ?, * from unnest(?::bigint[], ?::bytea[])""",
                LogSql.params(
                        hole.columnKey(), hole.until(), hashes, places.values().toArray(byte[][]::new)));
    }

    /**
     * The newest blocks of all other columns. Removing them in this order leaves an index that only ends sooner, which
     * a replica that still uses the column can tell.
     */
    public static List<Extent> ofOtherColumns(Connection connection, Collection<Long> columnKeys, int limit)
            throws SQLException {
        return Sql.list(connection, """
                with recursive known (key) as (
                  select min(column_key) from tidemark.value_index
                  union all
                  select (select min(column_key) from tidemark.value_index where column_key > known.key)
                    from known where key is not null)
                select found.*
                  from known, lateral (select %s from tidemark.value_index where column_key = known.key and hash = 0
                                        order by until_version desc, until_position desc limit ?) found
                 where known.key <> all (?::bigint[])""".formatted(EXTENT), IndexStore::extent, limit, keys(columnKeys));
    }

    /** Deletes the block with its values. */
    public static void remove(Connection connection, Extent block) throws SQLException {
        Sql.update(connection, """
                delete from tidemark.value_index
                 where column_key = ? and until_version = ? and until_position = ?
                   and hash = any ((select hashes || hash from tidemark.value_index
                                     where column_key = ? and hash = 0
                                       and until_version = ? and until_position = ?)::bigint[])""", LogSql.params(block.columnKey(), block.until(), block.columnKey(), block.until()));
    }

    /** Makes holes of the blocks in which this link of the chain erased something. Call it in that transaction. */
    public static void forgetErased(Connection connection, int tableId, long link) throws SQLException {
        forget(connection, tableId, Position.ORIGIN, """
                exists (select from tidemark.chain_redaction
                         where link = ? and version between after_version and until_version offset 0)""", link);
    }

    /** Call it in the transaction after which the table's entries up to the version count as gone from the log. */
    public static void forgetThrough(Connection connection, int tableId, long version) throws SQLException {
        var horizon = Position.endOf(version);
        forget(connection, tableId, horizon, "(after_version, after_position) < (?, ?)", horizon);
    }

    void forgetGone(@Observes EntriesLeaving move) {
        try {
            forgetThrough(move.connection(), move.tableId(), move.version());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    static Extent extent(ResultSet row) throws SQLException {
        return new Extent(
                row.getLong(1),
                row.getInt(2),
                new Position(row.getLong(3), row.getInt(4)),
                new Position(row.getLong(5), row.getInt(6)));
    }

    static long[] keys(Collection<Long> keys) {
        return keys.stream().mapToLong(Long::longValue).toArray();
    }

    /** Removes the table's blocks that meet a condition. What they had after the horizon becomes a hole. */
    private static void forget(Connection connection, int tableId, Position horizon, String condition, Object param)
            throws SQLException {
        lock(connection);
        LogStore.byIndex(connection, indexed -> {
            String sql = "select %s from tidemark.value_index where table_id = ? and %s".formatted(EXTENT, condition);
            var blocks = Sql.list(indexed, sql, IndexStore::extent, LogSql.params(tableId, param));
            for (var block : blocks) {
                remove(indexed, block);
                if (block.until().isAfter(horizon)) {
                    addHole(indexed, block.between(block.after().max(horizon), block.until()));
                }
            }
            return blocks;
        });
    }

    private static void insert(Connection connection, Extent block, boolean hole, long[] hashes) throws SQLException {
        Sql.update(
                connection,
                "insert into tidemark.value_index (%s, hole, hashes, hash) values (?, ?, ?, ?, ?, ?, ?, ?, 0)"
                        .formatted(EXTENT),
                LogSql.params(block.columnKey(), block.tableId(), block.after(), block.until(), hole, hashes));
    }
}
