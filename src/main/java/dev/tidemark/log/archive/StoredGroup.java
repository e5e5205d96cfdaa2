package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.file.FileOutline;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A row group of a file, as {@link FileOutline.Group} describes it. */
record StoredGroup(
        StoredFile file, int ordinal, Mark first, Mark last, int entries, long heapBytes, FileOutline.Extent extent) {
    static final String COLUMNS = """
            ordinal, first_version, first_position, first_at, last_version, last_position, last_at, entries, heap_bytes,
            byte_offset, byte_length, sha256""";

    static StoredGroup read(StoredFile file, ResultSet row) throws SQLException {
        return new StoredGroup(
                file,
                row.getInt("ordinal"),
                mark(row, "first"),
                mark(row, "last"),
                row.getInt("entries"),
                row.getLong("heap_bytes"),
                new FileOutline.Extent(
                        row.getLong("byte_offset"),
                        row.getInt("byte_length"),
                        ByteBuffer.wrap(row.getBytes("sha256"))));
    }

    static Mark mark(ResultSet row, String end) throws SQLException {
        return new Mark(
                new Position(row.getLong(end + "_version"), row.getInt(end + "_position")),
                Times.micros(Sql.instant(row, end + "_at")));
    }

    Position start(boolean descending) {
        return (descending ? last : first).position();
    }

    Position end(boolean descending) {
        return start(!descending);
    }
}
