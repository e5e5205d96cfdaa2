package dev.tidemark.log.tier;

import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.ArchiveMove;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.ArchiveFiles;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.archive.Litter;
import dev.tidemark.log.chain.Chain;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.write.PurgeStore;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Moves entries from the database to the archive. A step writes its files first, and only then takes the locks that keep
 * purges and erasures out, so that a slow store holds up neither. If one of those came in between, it starts again.
 */
@Singleton
public class Archiver {
    /** It is done once the table is archived as far as was asked, or if another replica is at work. */
    public record Step(long entries, boolean done) {}

    private final Database database;
    private final LogStore log;
    private final ArchiveFiles files;
    private final Litter litter;
    private final Event<ArchiveMove> moves;

    Archiver(Database database, LogStore log, ArchiveFiles files, Litter litter, Event<ArchiveMove> moves) {
        this.database = database;
        this.log = log;
        this.files = files;
        this.litter = litter;
        this.moves = moves;
    }

    /** Of each table that has row changes in the database from before its time, the version of the newest. */
    public Map<Integer, Long> due(Map<Integer, Instant> before, long throughVersion) {
        return log.snapshot(connection -> Sql.map(
                connection,
                """
                select asked.id, newest.version
                  from unnest(?::integer[], ?::text[]::timestamptz[]) asked (id, before),
                       lateral (select coalesce(max(version), 0) as version
                                  from tidemark.database_horizon where table_id = asked.id) gone,
                       lateral (select version from tidemark.log
                                 where table_id = any (array[asked.id]) and version > gone.version and op in ('I', 'U', 'D')
                                   and version <= least(?, (select coalesce(max(version), 0)
                                                              from (select version from tidemark.commit
                                                                     where committed_at < asked.before
                                                                     order by committed_at desc limit 1) last))
                                 order by table_id desc, version desc, position desc limit 1) newest""",
                row -> row.getInt(1),
                row -> row.getLong(2),
                before.keySet().toArray(Integer[]::new),
                before.values().stream().map(Instant::toString).toArray(String[]::new),
                throughVersion));
    }

    /**
     * Moves about one file's worth of whole transactions. The chain must cover the version, since it grows from the database.
     *
     * @param wait for another replica's step to end
     */
    public Step step(int tableId, long throughVersion, boolean wait) {
        // A file that an earlier attempt left would double its entries for those who query the store.
        litter.clearOf(List.of(tableId));
        return database.transaction(connection -> {
            if (Sql.first(
                            connection,
                            "select true from tidemark.archive_state for update" + (wait ? "" : " skip locked"),
                            row -> true)
                    .isEmpty()) {
                return new Step(0, true);
            }
            LogStore.useIndexes(connection);
            litter.requireRightStore(connection);
            Litter.takeTurn(connection, tableId);
            long removal = Chain.lastRemoval(connection, tableId);
            long start = Sql.one(
                    connection,
                    "select coalesce(max(version), 0) from tidemark.database_horizon where table_id = ?",
                    row -> row.getLong(1),
                    tableId);
            FileBatch batch;
            boolean done;
            try (var entries = log.open(
                    connection,
                    LogQuery.of(List.of(tableId), Position.endOf(start), Position.endOf(throughVersion))
                            .inDatabase())) {
                batch = new FileBatch(connection, files, tableId, entries);
                done = batch.fill();
            }
            if (batch.files().isEmpty()) {
                return new Step(0, true);
            }
            PurgeStore.lock(connection);
            Chain.lock(connection);
            if (Chain.lastRemoval(connection, tableId) != removal) {
                connection.rollback();
                return new Step(0, false);
            }
            return new Step(publish(connection, tableId, batch), done);
        });
    }

    private long publish(Connection connection, int tableId, FileBatch batch) throws SQLException {
        long moved = 0;
        Mark last = Mark.ORIGIN;
        for (var file : batch.files()) {
            if (PurgeStore.deleteRowChanges(
                            connection, tableId, file.after(), file.last().position())
                    != file.entries()) {
                throw new IllegalStateException("The log changed while it was being archived, after version "
                        + file.after().version() + ".");
            }
            moved += file.entries();
            last = file.last();
        }
        ArchivedCommits.add(connection, batch.versions());
        PurgeStore.deleteUnused(connection, tableId, last.version(), batch.versions());
        Sql.update(connection, """
                insert into tidemark.archive_horizon values (?, ?, ?, ?)
                on conflict (table_id) do update
                  set version = excluded.version, position = excluded.position, committed_at = excluded.committed_at""", tableId, last.version(), last.position().position(), last.committedAt());
        moves.fire(new ArchiveMove(connection, tableId, last.version()));
        CatalogStore.announceChange(connection);
        return moved;
    }
}
