package dev.tidemark.log.archive;

import dev.tidemark.log.archive.file.FileOutline;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Where a file is, and what it takes to read a part of it. */
record StoredFile(long id, int tableId, String path, FileOutline.Extent footer) {
    static final String COLUMNS = "id, table_id, path, bytes, footer_offset, footer_sha256";

    static StoredFile read(ResultSet row) throws SQLException {
        long offset = row.getLong("footer_offset");
        return new StoredFile(
                row.getLong("id"),
                row.getInt("table_id"),
                row.getString("path"),
                new FileOutline.Extent(
                        offset, (int) (row.getLong("bytes") - offset), ByteBuffer.wrap(row.getBytes("footer_sha256"))));
    }

    long bytes() {
        return footer.end();
    }

    String folder() {
        return path.substring(0, path.lastIndexOf('/'));
    }
}
