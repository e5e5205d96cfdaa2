package dev.tidemark.log.archive;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files that the database does not list. Finding those by listing the store would take files that a restored
 * or cloned database merely does not know. So each path is noted before its upload, and each replaced file as it goes.
 */
@Singleton
public class Litter {
    /** @param replaces the id of the file that it is to take the place of */
    record Upload(
            int tableId,
            String folder,
            long firstVersion,
            @Nullable Long replaces) {}

    private static final Logger LOG = Logger.getLogger(Litter.class);
    private static final int FILES_PER_STEP = 100;

    private final Database database;
    private final ArchiveStore store;
    private final GroupReader reader;

    Litter(Database database, ArchiveStore store, GroupReader reader) {
        this.database = database;
        this.store = store;
        this.reader = reader;
    }

    /** Deletes what is due. It throws if some is left. */
    public void clear() {
        clear("true");
    }

    public void clearOf(Collection<Integer> tableIds) {
        clear("table_id = any (?::integer[])", (Object) tableIds.toArray(Integer[]::new));
    }

    /**
     * A step of archiving that read the table before the erasure committed will be undone, but not before it has uploaded
     * the erased values. So this waits for that step, and for any replica that is deleting its files.
     */
    void clearAfterErasure(Collection<Integer> tableIds) {
        for (int tableId : tableIds) {
            List<String> uploads = database.autoCommit(connection -> {
                takeTurn(connection, tableId);
                return Sql.list(
                        connection,
                        "select path from tidemark.archive_litter where upload and table_id = ?",
                        row -> row.getString(1),
                        tableId);
            });
            // One at a time, since to wait for one lock while holding another could deadlock with an uploader.
            for (String path : uploads) {
                database.transaction(connection -> delete(
                        connection,
                        Sql.list(
                                connection,
                                "select path from tidemark.archive_litter where path = ? and upload for update",
                                row -> row.getString(1),
                                path)));
            }
        }
        clearOf(tableIds);
    }

    /** For a transaction that is about to read the table's entries and upload them. */
    public static void takeTurn(Connection connection, int tableId) throws SQLException {
        Sql.update(connection, """
                insert into tidemark.archive_turn values (?)
                on conflict (table_id) do update set table_id = excluded.table_id where false""", tableId);
    }

    /** Refuses a store that is not the one with the listed files, as on a replica with a directory of its own. */
    public void requireRightStore(Connection connection) throws SQLException {
        var known = ArchiveIndex.oldestAndNewest(connection);
        if (!known.isEmpty() && known.stream().noneMatch(reader::isThere)) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE,
                    "The archive lacks the files that were written to it, such as "
                            + known.get(0).path() + ".",
                    "Give every replica the TIDEMARK_ARCHIVE_URL that has them, or restore them.");
        }
    }

    /**
     * A new path in the folder, which becomes litter unless the caller's transaction commits. Another transaction commits
     * the note, and the caller's deletes it. That locks it until then, and brings it back after a crash or a rollback.
     */
    String reserve(Connection connection, Upload upload) throws SQLException {
        Ownership.require(connection, store);
        while (true) {
            String path = String.format(
                    Locale.ROOT, "%s/%012d-%s.parquet", upload.folder(), upload.firstVersion(), UUID.randomUUID());
            database.catalogTransaction(other -> {
                ArchiveIndex.commitDurably(other);
                return Sql.update(
                        other,
                        "insert into tidemark.archive_litter values (?, ?, true, ?::bigint)",
                        path,
                        upload.tableId(),
                        upload.replaces());
            });
            if (Sql.update(connection, "delete from tidemark.archive_litter where path = ? and upload", path) == 1) {
                return path;
            }
        }
    }

    private void clear(String condition, Object... params) {
        // A locked upload is under way. A locked replaced file is being deleted, which an erasure must wait for.
        for (String kind :
                List.of("not upload order by path limit %s for update", "upload limit %s for update skip locked")) {
            String sql = "select path from tidemark.archive_litter where due <= now() and " + condition + " and "
                    + kind.formatted(FILES_PER_STEP);
            int deleted;
            do {
                deleted = database.transaction(
                        connection -> delete(connection, Sql.list(connection, sql, row -> row.getString(1), params)));
            } while (deleted == FILES_PER_STEP);
        }
    }

    private int delete(Connection connection, List<String> paths) throws SQLException {
        if (paths.isEmpty()) {
            return 0;
        }
        requireRightStore(connection);
        Ownership.require(connection, store);
        var unwanted = new ArrayList<>(paths);
        unwanted.removeAll(spareLastCopies(connection, paths));
        unwanted.forEach(store::delete);
        // The store may yet finish an upload whose sender has given up, so that path is deleted once more in an hour.
        Object listed = unwanted.toArray(String[]::new);
        Sql.update(connection, "delete from tidemark.archive_litter where path = any (?) and not upload", listed);
        Sql.update(
                connection,
                "update tidemark.archive_litter set upload = false, due = now() + interval '1 hour' where path = any (?)",
                listed);
        return paths.size();
    }

    /**
     * A failover can lose the commit that replaced a file, after that file was deleted. The upload then looks as if it had
     * failed, and is the only copy of its entries.
     */
    private List<String> spareLastCopies(Connection connection, List<String> paths) throws SQLException {
        var replaced = Sql.map(
                connection,
                """
                select litter.path as upload, file.* from tidemark.archive_litter litter,
                       lateral (select %s from tidemark.archive_file where id = litter.replaces) file
                 where litter.upload and litter.path = any (?)""".formatted(StoredFile.COLUMNS),
                row -> row.getString("upload"),
                StoredFile::read,
                (Object) paths.toArray(String[]::new));
        replaced.values().removeIf(reader::isThere);
        for (var spared : replaced.entrySet()) {
            LOG.warnf(
                    "The archive's file %s is lost, so its unlisted successor %s is kept.",
                    spared.getValue().path(), spared.getKey());
            Sql.update(
                    connection,
                    "update tidemark.archive_litter set due = now() + interval '1 hour' where path = ?",
                    spared.getKey());
        }
        return List.copyOf(replaced.keySet());
    }
}
