package dev.tidemark.log.archive;

import dev.tidemark.db.Database;
import dev.tidemark.db.LargeRowTurn;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.archive.file.FileOutline;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.log.archive.store.DamagedFile;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * The part of a verification that reads each file whole. The chain vouches for the entries. This vouches for the database's
 * record of the files, since a false filter or range there would hide entries as well as deleting them would.
 */
@Singleton
public class ArchiveCheck {
    /** What is wrong with a file, and the first version in it. */
    public record Finding(String problem, long version) {}

    private record Listed(
            StoredFile file, int tableId, Mark first, Mark last, int entries, ByteBuffer sha256, ByteBuffer terms) {}

    private final Database database;
    private final ArchiveStore store;

    ArchiveCheck(Database database, ArchiveStore store) {
        this.database = database;
        this.store = store;
    }

    /** Keeps retention from deleting files until the transaction ends. It must come before the snapshot is taken. */
    public static void pin(Connection connection) throws SQLException {
        Sql.execute(connection, "lock table tidemark.archive_pin in row share mode");
    }

    /** Runs {@code progress} after each file. */
    public Optional<Finding> firstMismatch(Connection connection, Runnable progress) throws SQLException {
        for (var next = after(connection, Long.MIN_VALUE);
                next.isPresent();
                next = after(connection, next.get().file().id())) {
            Listed listed = next.get();
            try {
                if (!matches(connection, listed)) {
                    return Optional.of(
                            altered(listed.file().path(), listed.first().version()));
                }
            } catch (DamagedFile damage) {
                return Optional.of(confirm(damage));
            }
            progress.run();
        }
        return Sql.first(connection, """
                select path, first_version
                  from (select table_id, path, first_version, last_version, last_position,
                               (first_version, first_position) <= (lag(last_version) over earlier, lag(last_position) over earlier) as overlaps
                          from tidemark.archive_file window earlier as (partition by table_id order by last_version, last_position)) f
                  left join tidemark.archive_horizon h using (table_id)
                 where f.overlaps or ((last_version, last_position) <= (h.version, h.position)) is not true limit 1""", row -> altered(row.getString(1), row.getLong(2)));
    }

    /** Throws it again if an erasure has replaced the file since the verification began, so that the caller tries anew. */
    public Finding confirm(DamagedFile damage) {
        return database.catalogTransaction(now -> Sql.first(
                        now,
                        "select first_version from tidemark.archive_file where path = ?",
                        row -> new Finding(damage.finding(), row.getLong(1)),
                        damage.path()))
                .orElseThrow(() -> new ApiException(
                        ErrorCode.UNAVAILABLE,
                        "An erasure rewrote the archive during the verification.",
                        "Verify again."));
    }

    private boolean matches(Connection connection, Listed listed) throws SQLException {
        StoredFile file = listed.file();
        var groups = Sql.list(
                connection,
                "select * from tidemark.archive_group where file_id = ? order by ordinal",
                row -> {
                    var group = StoredGroup.read(file, row);
                    return Map.entry(
                            group.ordinal(),
                            new FileOutline.Group(
                                    group.first(),
                                    group.last(),
                                    group.entries(),
                                    group.heapBytes(),
                                    group.extent(),
                                    ByteBuffer.wrap(row.getBytes("terms"))));
                },
                file.id());
        store.stamp(file.path(), file.bytes());
        byte[] content = store.get(file.path(), 0, Math.toIntExact(file.bytes()), listed.sha256());
        FileOutline found;
        try (var turn = new LargeRowTurn()) {
            if (groups.stream()
                    .anyMatch(
                            group -> GroupReader.holdsLargeRows(group.getValue().heapBytes()))) {
                turn.take();
            }
            found = outlineOf(file, content);
        }
        return listed.equals(new Listed(
                        file,
                        found.tableId(),
                        found.first(),
                        found.last(),
                        found.entries(),
                        found.sha256(),
                        found.terms()))
                && file.footer().equals(found.footer())
                && groups.equals(IntStream.range(0, found.groups().size())
                        .mapToObj(at -> Map.entry(at, found.groups().get(at)))
                        .toList());
    }

    /** Whoever edits a file can edit its hash in the database too, so it may hold anything. */
    private static FileOutline outlineOf(StoredFile file, byte[] content) {
        try {
            return FileOutline.of(content, new CRC32C());
        } catch (RuntimeException malformed) {
            throw DamagedFile.edited(file.path());
        }
    }

    private static Optional<Listed> after(Connection connection, long id) throws SQLException {
        return Sql.first(
                connection,
                "select * from tidemark.archive_file where id > ? order by id limit 1",
                row -> new Listed(
                        StoredFile.read(row),
                        row.getInt("table_id"),
                        StoredGroup.mark(row, "first"),
                        StoredGroup.mark(row, "last"),
                        row.getInt("entries"),
                        ByteBuffer.wrap(row.getBytes("sha256")),
                        ByteBuffer.wrap(row.getBytes("terms"))),
                id);
    }

    private static Finding altered(String path, long version) {
        return new Finding("The database's record of the archive's file " + path + " was altered.", version);
    }
}
