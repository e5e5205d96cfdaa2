package dev.tidemark.log.archive;

import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.FileEncoder;
import dev.tidemark.log.archive.file.FileOutline;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.log.archive.store.Stamp;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Adds, rewrites and purges files, in a read-committed transaction of the request pool. The change takes effect when that
 * commits. Either way some files are then {@link Litter}.
 */
@Singleton
public class ArchiveFiles {
    /** What takes an entry's place in a rewritten file. Null leaves it out. */
    interface Replacement {
        @Nullable
        ArchivedEntry of(ArchivedEntry entry);
    }

    private final ArchiveStore store;
    private final GroupReader reader;
    private final Litter litter;

    ArchiveFiles(ArchiveStore store, GroupReader reader, Litter litter) {
        this.store = store;
        this.reader = reader;
        this.litter = litter;
    }

    /** Uploads the file, reads it back, and lists it if that gives the entries that went in. */
    public FileOutline add(Connection connection, int tableId, String folder, long firstVersion, FileEncoder entries)
            throws SQLException {
        return add(connection, new Litter.Upload(tableId, folder, firstVersion, null), entries);
    }

    private FileOutline add(Connection connection, Litter.Upload upload, FileEncoder entries) throws SQLException {
        // The transaction stands idle during uploads, and a file cannot be divided.
        Sql.execute(
                connection, Sql.noTransactionTimeout(connection) + "set local idle_in_transaction_session_timeout = 0");
        String path = litter.reserve(connection, upload);
        var file = entries.finish();
        store.put(path, file.content());
        store.requireContent(path, file.content());
        var checksum = new CRC32C();
        var outline = FileOutline.of(file.content(), checksum);
        if (checksum.getValue() != file.checksum()) {
            throw new IllegalStateException(path + " does not give back the entries that were written to it.");
        }
        ArchiveIndex.add(connection, path, outline);
        return outline;
    }

    /** For retention. Returns how many entries went, and fails with a lock time-out while a verification runs. */
    public long purgeUnlessPinned(Connection connection, int tableId) throws SQLException {
        Sql.execute(connection, "lock table tidemark.archive_pin in exclusive mode nowait");
        return purge(connection, tableId);
    }

    /** Takes out what lies below the table's horizon. Nobody else replaces the table's files until the transaction ends. */
    long purge(Connection connection, int tableId) throws SQLException {
        Sql.update(connection, "select from tidemark.archive_horizon where table_id = ? for update", tableId);
        long horizon = Sql.one(
                connection,
                "select coalesce(max(version), 0) from tidemark.horizon where table_id = ?",
                row -> row.getLong(1),
                tableId);
        long purged = ArchiveIndex.remove(connection, "table_id = ? and last_version <= ?", tableId, horizon);
        var oldest = ArchiveIndex.reaching(connection, tableId, Position.ORIGIN);
        if (oldest.isPresent()) {
            var groups = ArchiveIndex.groupsOf(connection, oldest.get());
            if (groups.get(0).first().version() <= horizon) {
                purged += rewrite(connection, groups, entry -> entry.at().version() > horizon ? entry : null);
            }
        }
        return purged;
    }

    /** Replaces the file of these row groups, and returns by how many entries it has shrunk. Some must be left. */
    long rewrite(Connection connection, List<StoredGroup> groups, Replacement replacement) throws SQLException {
        StoredFile file = groups.get(0).file();
        Stamp stamp = reader.stamp(file);
        var encoder = new FileEncoder();
        try (var turn = new LargeRowTurn()) {
            for (var group : groups) {
                reader.read(group, stamp, turn).stream()
                        .map(replacement::of)
                        .filter(Objects::nonNull)
                        .forEach(encoder::add);
            }
            int kept = add(
                            connection,
                            new Litter.Upload(
                                    file.tableId(),
                                    file.folder(),
                                    groups.get(0).first().version(),
                                    file.id()),
                            encoder)
                    .entries();
            return ArchiveIndex.remove(connection, "id = ?", file.id()) - kept;
        }
    }
}
