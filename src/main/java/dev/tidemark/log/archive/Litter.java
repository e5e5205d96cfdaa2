package dev.tidemark.log.archive;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * Deletes the files that the database does not list. Finding those by listing the store would take files that a restored
 * or cloned database merely does not know. So each path is noted before its upload, and each replaced file as it goes.
 */
@Singleton
public class Litter {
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
    String reserve(Connection connection, int tableId, String folder, long firstVersion) throws SQLException {
        while (true) {
            String path = String.format(Locale.ROOT, "%s/%012d-%s.parquet", folder, firstVersion, UUID.randomUUID());
            database.catalogTransaction(other ->
                    Sql.update(other, "insert into tidemark.archive_litter values (?, ?, true)", path, tableId));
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
        paths.forEach(store::delete);
        // The store may yet finish an upload whose sender has given up, so that path is deleted once more in an hour.
        Object listed = paths.toArray(String[]::new);
        Sql.update(connection, "delete from tidemark.archive_litter where path = any (?) and not upload", listed);
        Sql.update(
                connection,
                "update tidemark.archive_litter set upload = false, due = now() + interval '1 hour' where path = any (?)",
                listed);
        return paths.size();
    }
}
