package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.FileOutline;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The statements that list files in the database, and take them off the list. */
final class ArchiveIndex {
    private ArchiveIndex() {}

    static void add(Connection connection, String path, FileOutline file) throws SQLException {
        long id = Sql.one(
                connection,
                """
                insert into tidemark.archive_file (table_id, first_version, first_position, first_at, last_version, last_position,
                                                   last_at, entries, path, bytes, sha256, footer_offset, footer_sha256, terms)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) returning id""",
                row -> row.getLong(1),
                params(
                        file.tableId(),
                        file.first(),
                        file.last(),
                        file.entries(),
                        path,
                        file.footer().end(),
                        file.sha256(),
                        file.footer().offset(),
                        file.footer().sha256(),
                        file.terms()));
        int ordinal = 0;
        for (var group : file.groups()) {
            var extent = group.extent();
            Sql.update(
                    connection,
                    "insert into tidemark.archive_group values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params(
                            id,
                            ordinal++,
                            group.first(),
                            group.last(),
                            group.entries(),
                            group.heapBytes(),
                            extent.offset(),
                            extent.length(),
                            extent.sha256(),
                            group.terms()));
        }
    }

    /** The store cannot take back what is done to it on the strength of a commit, so a crash must not take back the commit. */
    static void commitDurably(Connection connection) throws SQLException {
        Sql.execute(
                connection,
                "select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') in ('off', 'local')");
    }

    /** Makes litter of the files that meet a condition, and returns the number of their entries. */
    static long remove(Connection connection, String condition, Object... params) throws SQLException {
        commitDurably(connection);
        return Sql.one(connection, """
                with removed as (delete from tidemark.archive_file where %s returning path, table_id, entries),
                litter as (insert into tidemark.archive_litter select path, table_id, false from removed)
                select coalesce(sum(entries), 0) from removed""".formatted(condition), row -> row.getLong(1), params);
    }

    /** The table's first file that has an entry at the position, or a later one. */
    static Optional<StoredFile> reaching(Connection connection, int tableId, Position entry) throws SQLException {
        return Sql.first(
                connection,
                """
                select %s from tidemark.archive_file where table_id = ? and (last_version, last_position) >= (?, ?)
                 order by last_version, last_position limit 1""".formatted(StoredFile.COLUMNS),
                StoredFile::read,
                tableId,
                entry.version(),
                entry.position());
    }

    static List<StoredGroup> groupsOf(Connection connection, StoredFile file) throws SQLException {
        return Sql.list(
                connection,
                "select " + StoredGroup.COLUMNS + " from tidemark.archive_group where file_id = ? order by ordinal",
                row -> StoredGroup.read(file, row),
                file.id());
    }

    /** The files that were listed first and last. */
    static List<StoredFile> oldestAndNewest(Connection connection) throws SQLException {
        return Sql.list(connection, """
                (select %1$s from tidemark.archive_file order by id desc limit 1)
                union all
                (select %1$s from tidemark.archive_file order by id limit 1)""".formatted(StoredFile.COLUMNS), StoredFile::read);
    }

    private static byte[] arrayOf(ByteBuffer bytes) {
        var array = new byte[bytes.remaining()];
        bytes.get(bytes.position(), array);
        return array;
    }

    private static Object[] params(Object... values) {
        var params = new ArrayList<Object>();
        for (Object value : values) {
            if (value instanceof Mark mark) {
                Collections.addAll(params, mark.version(), mark.position().position(), mark.committedAt());
            } else {
                params.add(value instanceof ByteBuffer bytes ? arrayOf(bytes) : value);
            }
        }
        return params.toArray();
    }
}
