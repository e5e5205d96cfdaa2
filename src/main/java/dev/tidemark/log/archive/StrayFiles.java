package dev.tidemark.log.archive;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.problem.ApiException;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Finds the files that the database knows nothing of, as after a restore those that were written since the backup. They
 * may be the only copy of their entries, so they are not deleted. But no erasure reaches them, and it has to say so.
 */
@Singleton
public class StrayFiles {
    private final Database database;
    private final ArchiveStore store;
    private final Shapes shapes;

    StrayFiles(Database database, ArchiveStore store, Shapes shapes) {
        this.database = database;
        this.store = store;
        this.shapes = shapes;
    }

    /** One for each such file under any name that the table has had. */
    public List<String> warnings(int tableId) {
        if (store.url().isEmpty()) {
            return List.of();
        }
        var folders = database.autoCommit(connection -> shapes.history(connection, tableId)).stream()
                .map(since -> Folders.of(since.shape().name()))
                .distinct()
                .toList();
        try {
            return folders.stream()
                    .flatMap(folder -> in(folder).stream())
                    .map(path -> "The database does not list the archive's file " + path
                            + ", which may hold the values. Delete it or move it away.")
                    .toList();
        } catch (ApiException failure) {
            // A table that was never archived must not depend on the store.
            boolean archived = database.autoCommit(connection -> Archive.horizon(connection, tableId))
                            .version()
                    > 0;
            return archived
                    ? List.of(
                            "The archive was not searched for unlisted files, so erase again. " + failure.getMessage())
                    : List.of();
        }
    }

    private List<String> in(String folder) {
        var found = store.list(folder).stream()
                .filter(path -> path.endsWith(".parquet"))
                .toArray(String[]::new);
        var unknown = new ArrayList<>(
                database.autoCommit(connection -> Sql.list(connection, """
                select unnest(?::text[])
                except select path from tidemark.archive_file
                except select path from tidemark.archive_litter
                 order by 1""", row -> row.getString(1), (Object) found)));
        if (!unknown.isEmpty()) {
            // Litter may have been cleared between the listing and the statement.
            unknown.retainAll(new HashSet<>(store.list(folder)));
        }
        return unknown;
    }
}
