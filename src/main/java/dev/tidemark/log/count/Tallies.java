package dev.tidemark.log.count;

import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.ArchiveMove;
import dev.tidemark.log.HorizonMove;
import dev.tidemark.log.store.LogStore;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Keeps {@code tidemark.tally} up to date. It only speeds reads up: what it lacks is read from the log. */
@Singleton
public class Tallies {
    static final int STRETCH_ENTRIES = 1000;

    private static final int COMMITS_PER_STEP = 20_000;
    private static final int ENTRIES_PER_STEP = 500_000;

    private static final String OF_STRETCH = sumUp("l.version between stretch.first and stretch.last");

    private final Database database;

    Tallies(Database database) {
        this.database = database;
    }

    /** Leaves less than one stretch up to the version uncounted, so that frequent callers do not make short ones. */
    public void catchUp(long version) {
        boolean more = true;
        while (more) {
            more = database.transaction(connection -> step(connection, version));
        }
    }

    /** The other entries stay in the database, where filters find them through their tallies. */
    void dropArchived(@Observes ArchiveMove move) {
        try {
            Sql.update(
                    move.connection(),
                    "delete from tidemark.tally where table_id = ? and last_version <= ? and op in ('I', 'U', 'D')",
                    move.tableId(),
                    move.version());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    void dropPurged(@Observes HorizonMove move) {
        try {
            Sql.update(
                    move.connection(),
                    "delete from tidemark.tally where table_id = ? and last_version <= ? and op <> 'S'",
                    move.tableId(),
                    move.version());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    /**
     * A query that sums up entries. It groups by {@code changed} first, so that each list of names is parsed once.
     * The entries are read in log order. Left free, the planner may walk the whole index by table to save grouping them.
     *
     * @param condition on the log, which is {@code l}
     */
    static String sumUp(String condition) {
        return """
                select table_id, shape_id, op, sum(entries) filter (where coalesce(place, 1) = 1) as entries,
                       min(first_position) as first_position, max(last_position) as last_position,
                       array_remove(array_agg(distinct name), null) as changed,
                       min(oldest) as oldest, min(first_at) as first_at, max(last_at) as last_at
                  from (select table_id, shape_id, op, changed, count(*) as entries,
                               min(l.position) as first_position, max(l.position) as last_position,
                               min(l.version) as oldest, min(l.committed_at) as first_at, max(l.committed_at) as last_at
                          from (select table_id, shape_id, op, changed, version, position, committed_at
                                  from tidemark.log l where %s order by version, position offset 0) l
                         group by table_id, shape_id, op, changed) alike
                  left join json_array_elements_text(convert_from(changed, 'UTF8')::json)
                            with ordinality names (name, place) on true
                 group by table_id, shape_id, op""".formatted(condition);
    }

    private static boolean step(Connection connection, long version) throws SQLException {
        LogStore.useIndexes(connection);
        // A large commit is counted in one statement. Given incremental sorts, the planner would sort its entries in
        // temporary files, where a hash table of a few groups will do.
        Sql.execute(connection, Sql.noTransactionTimeout(connection) + "set local enable_incremental_sort = off");
        if (nextEnd(connection, progress(connection, ""), version).isEmpty()) {
            return false;
        }
        long after = progress(connection, " for update");
        var until = nextEnd(connection, after, version);
        if (until.isEmpty()) {
            return false;
        }
        Sql.update(connection, """
                insert into tidemark.tally
                select stretch.*, table_id, shape_id, op, entries, first_position, last_position, changed
                  from (select min(version) as first, max(version) as last, min(committed_at), max(committed_at)
                          from (select *, sum(entries) over (order by version) - entries as earlier
                                  from tidemark.commit where version > ? and version <= ?) commit
                         group by earlier / %1$s, entries >= %1$s) stretch,
                       lateral (%2$s) counted""".formatted(STRETCH_ENTRIES, OF_STRETCH), after, until.get());
        Sql.update(connection, "update tidemark.tally_progress set version = ?", until.get());
        return true;
    }

    private static long progress(Connection connection, String lock) throws SQLException {
        return Sql.one(connection, "select version from tidemark.tally_progress" + lock, row -> row.getLong(1));
    }

    private static Optional<Long> nextEnd(Connection connection, long after, long version) throws SQLException {
        return Sql.first(
                connection,
                """
                select max(version)
                  from (select version, entries, sum(entries) over (order by version) - entries as earlier
                          from (select * from tidemark.commit where version > ? and version <= ?
                                 order by version limit ?) next) counted
                 where earlier < ? having sum(entries) >= ?""",
                row -> row.getLong(1),
                after,
                version,
                COMMITS_PER_STEP,
                ENTRIES_PER_STEP,
                STRETCH_ENTRIES);
    }
}
