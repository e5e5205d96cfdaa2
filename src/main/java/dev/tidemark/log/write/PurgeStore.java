package dev.tidemark.log.write;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import jakarta.ws.rs.DELETE;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The statements that purge entries. See {@link LogSql} for why they order by the table and say {@code = any}. */
public final class PurgeStore {
    /**
     * What may go from one table.
     *
     * @param before entries committed before this time
     * @param dueBefore nothing goes unless some entry is older than this
     */
    public record Limit(int tableId, Instant before, Instant dueBefore) {}

    /**
     * A table with entries to purge.
     *
     * @param newestInLog the newest of those in the database, or the origin
     * @param archived whether it has files, which may hold more
     */
    public record Due(Limit limit, long previousVersion, Mark newestInLog, boolean archived) {}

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

    private static final String DELETE = """
            delete from tidemark.log
             where ctid = any (array(select ctid from tidemark.log where table_id = any (array[?]) and %s and %s
                                      order by table_id, version, position))""";

    private PurgeStore() {}

    /** Waits for another replica's step. */
    public static void lock(Connection connection) throws SQLException {
        Sql.execute(connection, "select from tidemark.cleanup_lock for update");
    }

    /** The tables that have something to purge. It asks only the database. */
    public static List<Due> due(Connection connection, List<Limit> limits, long throughVersion) throws SQLException {
        return LogStore.byIndex(
                connection,
                indexed -> Sql.list(
                        indexed,
                        """
                        select asked.*, kept.version as previous, archived.first_at is not null as archived, newest.*
                          from unnest(?::integer[], ?::text[]::timestamptz[], ?::text[]::timestamptz[]) asked (id, before, due)
                         cross join lateral (select coalesce(max(version), 0) as version
                                               from tidemark.horizon where table_id = asked.id) kept
                          left join lateral (select committed_at from tidemark.log
                                              where table_id = any (array[asked.id]) and version > kept.version and op <> 'S'
                                              order by table_id, version, position limit 1) oldest on true
                          left join lateral (select first_at from tidemark.archive_file
                                              where table_id = asked.id and last_version > kept.version
                                              order by last_version, last_position limit 1) archived on true
                          left join lateral (select version, position, committed_at from tidemark.log
                                              where least(oldest.committed_at, archived.first_at) < asked.due
                                                and table_id = any (array[asked.id]) and version > kept.version and op <> 'S'
                                                and version <= least(?, coalesce((select version from tidemark.commit
                                                                                   where committed_at < asked.before
                                                                                   order by committed_at desc limit 1), 0))
                                              order by table_id desc, version desc, position desc limit 1) newest on true
                         where least(oldest.committed_at, archived.first_at) < asked.due
                           and (newest.version is not null or archived.first_at is not null)""",
                        row -> new Due(
                                new Limit(row.getInt("id"), Sql.instant(row, "before"), Sql.instant(row, "due")),
                                row.getLong("previous"),
                                row.getObject("version") == null ? Mark.ORIGIN : LogSql.mark(row),
                                row.getBoolean("archived")),
                        limits.stream().mapToInt(Limit::tableId).toArray(),
                        limits.stream().map(limit -> limit.before().toString()).toArray(String[]::new),
                        limits.stream()
                                .map(limit -> limit.dueBefore().toString())
                                .toArray(String[]::new),
                        throughVersion));
    }

    public static List<Cut> cuts(Connection connection, Archive archive, List<Limit> limits, long throughVersion)
            throws SQLException {
        var cuts = new ArrayList<Cut>();
        for (Due due : due(connection, limits, throughVersion)) {
            int tableId = due.limit().tableId();
            Mark newest = due.newestInLog();
            if (due.archived()) {
                long expired = ArchivedCommits.lastBy(
                                connection, due.limit().before().minus(1, ChronoUnit.MICROS))
                        .version();
                newest = newest.max(archive.newest(
                                connection,
                                tableId,
                                Position.endOf(due.previousVersion()),
                                Position.endOf(Math.min(expired, throughVersion)))
                        .orElse(Mark.ORIGIN));
            }
            if (newest.version() > 0) {
                cuts.add(new Cut(tableId, due.previousVersion(), newest.position(), newest.committedAt()));
            }
        }
        return cuts;
    }

    /** The entries that a cut takes. All but the few ddl entries, which stay, are counted from an index alone. */
    public static long count(Connection connection, Archive archive, Cut cut) throws SQLException {
        return archive.count(connection, cut.tableId(), Position.endOf(cut.previousVersion()), cut.newest())
                + Sql.one(
                        connection,
                        """
                select (select count(*) from tidemark.log where table_id = %1$s and %2$s)
                     - (select count(*) from tidemark.log where table_id = %1$s and %2$s and op = 'S')""".formatted(
                                cut.tableId(), LogSql.between(Position.endOf(cut.previousVersion()), cut.newest())),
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

    /** The tables that still hold entries below their horizon, each with whether some of those are in files. */
    public static Map<Integer, Boolean> unswept(Connection connection) throws SQLException {
        return Sql.map(connection, """
                select table_id, first_version <= version from tidemark.horizon h
                  left join lateral (select first_version from tidemark.archive_file where table_id = h.table_id
                                      order by last_version, last_position limit 1) oldest on true
                 where (swept_version, swept_position) < (version, position) or first_version <= version
                 order by table_id""", row -> row.getInt(1), row -> row.getBoolean(2));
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
        var versions = Sql.list(
                connection,
                DELETE.formatted("op <> 'S'", batch.condition()) + " returning version",
                row -> row.getLong(1),
                tableId);
        Sql.update(
                connection,
                "update tidemark.horizon set swept_version = ?, swept_position = ? where table_id = ?",
                batch.until().version(),
                batch.until().position(),
                tableId);
        boolean done = batch.until().equals(rest.until());
        // A horizon is the table's last entry in its version, so the last batch ends that version.
        long whole = done ? rest.until().version() : batch.until().wholeVersion();
        long entries = versions.size();
        // The commit of the horizon before this one was kept for as long as it was a horizon.
        versions.add(rest.after().version());
        long[] emptied = versions.stream().distinct().mapToLong(Long::longValue).toArray();
        return new Swept(entries, deleteUnused(connection, tableId, whole, emptied), done);
    }

    /** For entries that have been archived. Returns their number. */
    public static int deleteRowChanges(Connection connection, int tableId, Position after, Position until)
            throws SQLException {
        return Sql.update(connection, DELETE.formatted("op in ('I', 'U', 'D')", LogSql.between(after, until)), tableId);
    }

    /** Deletes the table's large values up to a version, and those of these commits that are empty. Returns how many were. */
    public static long deleteUnused(Connection connection, int tableId, long throughVersion, long[] versions)
            throws SQLException {
        LargeValues.purge(connection, tableId, throughVersion);
        return deleteEmptyCommits(connection, versions);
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
    private static long deleteEmptyCommits(Connection connection, long[] versions) throws SQLException {
        return Sql.update(connection, """
                delete from tidemark.commit c
                 where version = any (?) and not anchor
                   and version < (select max(version) from tidemark.commit)
                   and version <> all (array(select version from tidemark.horizon))
                   and (select 1 from tidemark.log where version = c.version order by position desc limit 1) is null""", (Object) versions);
    }
}
