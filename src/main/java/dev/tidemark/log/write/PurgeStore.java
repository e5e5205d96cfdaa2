package dev.tidemark.log.write;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The statements that purge entries. See {@link LogSql} for why they order by the table and say {@code = any}. */
public final class PurgeStore {
    /**
     * What may go from one table.
     *
     * @param before entries committed before this time
     * @param dueBefore nothing goes unless some entry is older than this
     */
    public record Limit(int tableId, Instant before, Instant dueBefore) {}

    /** The newest entry to purge from a table. */
    public record Cut(int tableId, long previousVersion, Position newest, Instant committedAt) {}

    /** One step of deleting. */
    public record Swept(long entries, long commits, boolean done) {}

    private record Stretch(Position after, Position until) {
        String condition() {
            return LogSql.between(after, until);
        }
    }

    private static final int BATCH_ENTRIES = 5000;
    private static final long BATCH_BYTES = 64L << 20;

    private PurgeStore() {}

    /** Waits for another replica's step. */
    public static void lock(Connection connection) throws SQLException {
        Sql.execute(connection, "select from tidemark.cleanup_lock for update");
    }

    public static List<Cut> cuts(Connection connection, List<Limit> limits, long throughVersion) throws SQLException {
        return LogStore.byIndex(
                connection,
                indexed -> Sql.list(
                        indexed,
                        """
                select asked.id, kept.version as previous, newest.*
                  from unnest(?::integer[], ?::text[]::timestamptz[], ?::text[]::timestamptz[]) asked (id, before, due),
                       lateral (select coalesce(max(version), 0) as version
                                  from tidemark.horizon where table_id = asked.id) kept,
                       lateral (select committed_at from tidemark.log
                                 where table_id = any (array[asked.id]) and version > kept.version and op <> 'S'
                                 order by table_id, version, position limit 1) oldest,
                       lateral (select version, position, committed_at from tidemark.log
                                 where oldest.committed_at < asked.due
                                   and table_id = any (array[asked.id]) and version > kept.version and op <> 'S'
                                   and version <= least(?, (select version from tidemark.commit
                                                             where committed_at < asked.before
                                                             order by committed_at desc limit 1))
                                 order by table_id desc, version desc, position desc limit 1) newest""",
                        row -> new Cut(
                                row.getInt("id"),
                                row.getLong("previous"),
                                LogSql.position(row),
                                Sql.instant(row, "committed_at")),
                        limits.stream().mapToInt(Limit::tableId).toArray(),
                        limits.stream().map(limit -> limit.before().toString()).toArray(String[]::new),
                        limits.stream()
                                .map(limit -> limit.dueBefore().toString())
                                .toArray(String[]::new),
                        throughVersion));
    }

    /** The entries that a cut takes. All but the few ddl entries, which stay, are counted from an index alone. */
    public static long count(Connection connection, Cut cut) throws SQLException {
        return Sql.one(
                connection,
                """
                select (select count(*) from tidemark.log where table_id = %1$s and %2$s)
                     - (select count(*) from tidemark.log where table_id = %1$s and %2$s and op = 'S')""".formatted(cut.tableId(), LogSql.between(Position.endOf(cut.previousVersion()), cut.newest())),
                row -> row.getLong(1));
    }

    public static void moveHorizon(Connection connection, Cut cut) throws SQLException {
        Sql.update(
                connection,
                """
                insert into tidemark.horizon (table_id, version, position, committed_at) values (?, ?, ?, ?)
                on conflict (table_id) do update
                  set version = excluded.version, position = excluded.position, committed_at = excluded.committed_at""",
                cut.tableId(),
                cut.newest().version(),
                cut.newest().position(),
                cut.committedAt());
    }

    /** The tables that still hold entries below their horizon. */
    public static List<Integer> unswept(Connection connection) throws SQLException {
        return Sql.list(connection, """
                select table_id from tidemark.horizon
                 where (swept_version, swept_position) < (version, position) order by table_id""", row -> row.getInt(1));
    }

    /** Deletes one batch below the table's horizon. The caller holds the lock. */
    public static Swept sweep(Connection connection, int tableId) throws SQLException {
        LogStore.useIndexes(connection);
        Stretch rest = Sql.one(
                connection,
                "select swept_version, swept_position, version, position from tidemark.horizon where table_id = ?",
                row -> new Stretch(
                        new Position(row.getLong(1), row.getInt(2)), new Position(row.getLong(3), row.getInt(4))),
                tableId);
        var batch = new Stretch(rest.after(), batchEnd(connection, tableId, rest));
        var versions = Sql.list(connection, """
                delete from tidemark.log
                 where ctid = any (array(select ctid from tidemark.log
                                          where table_id = any (array[?]) and op <> 'S' and %s
                                          order by table_id, version, position))
                returning version""".formatted(batch.condition()), row -> row.getLong(1), tableId);
        Sql.update(
                connection,
                "update tidemark.horizon set swept_version = ?, swept_position = ? where table_id = ?",
                batch.until().version(),
                batch.until().position(),
                tableId);
        boolean done = batch.until().equals(rest.until());
        // A horizon is the table's last entry in its version, so the last batch ends that version.
        LargeValues.purge(
                connection,
                tableId,
                done ? rest.until().version() : batch.until().wholeVersion());
        long entries = versions.size();
        // The commit of the horizon before this one was kept for as long as it was a horizon.
        versions.add(rest.after().version());
        return new Swept(entries, deleteEmptyCommits(connection, versions), done);
    }

    private static Position batchEnd(Connection connection, int tableId, Stretch rest) throws SQLException {
        return Sql.first(
                        connection,
                        """
                        select version, position
                          from (select version, position, row_number() over batch as entries,
                                       sum(coalesce(pg_column_size(before), 0) + coalesce(pg_column_size(after), 0) + %s)
                                         over batch as bytes
                                  from tidemark.log
                                 where table_id = any (array[?]) and %s
                                window batch as (order by table_id, version, position rows unbounded preceding)) counted
                         where entries >= %s or bytes >= %s limit 1""".formatted(LargeValues.BYTES, rest.condition(), BATCH_ENTRIES, BATCH_BYTES),
                        LogSql::position,
                        tableId)
                .orElse(rest.until());
    }

    /** Tokens and times are checked against anchors, horizons and the head, so those commits stay. */
    private static long deleteEmptyCommits(Connection connection, List<Long> versions) throws SQLException {
        return Sql.update(
                connection,
                """
                delete from tidemark.commit c
                 where version = any (?) and not anchor
                   and version < (select max(version) from tidemark.commit)
                   and version <> all (array(select version from tidemark.horizon))
                   and (select 1 from tidemark.log where version = c.version order by position desc limit 1) is null""",
                versions.stream().distinct().mapToLong(Long::longValue).toArray());
    }
}
