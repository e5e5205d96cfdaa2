package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "What is in the archive",
        requiredProperties = {"files", "entries", "bytes"})
public record ArchiveSize(
        long files,
        long entries,
        long bytes,

        @Schema(description = "The commit time of the oldest entry", nullable = true) @Nullable
        Instant from,

        @Schema(description = "The commit time of the newest entry", nullable = true) @Nullable
        Instant through) {

    private static final String SUMS = """
            count(*) as files, sum(entries) as entries, sum(bytes) as bytes, min(first_at) as first_at, max(last_at) as last_at
            from tidemark.archive_file""";

    public static ArchiveSize ofAll(Connection connection) throws SQLException {
        return Sql.one(connection, "select " + SUMS, ArchiveSize::read);
    }

    /** By table id, of those that have files. */
    public static Map<Integer, ArchiveSize> ofTables(Connection connection, int[] tableIds) throws SQLException {
        return Sql.map(
                connection,
                "select table_id, " + SUMS + " where table_id = any (?) group by table_id",
                row -> row.getInt("table_id"),
                ArchiveSize::read,
                (Object) tableIds);
    }

    private static ArchiveSize read(ResultSet row) throws SQLException {
        long files = row.getLong("files");
        return new ArchiveSize(
                files,
                row.getLong("entries"),
                row.getLong("bytes"),
                files == 0 ? null : Sql.instant(row, "first_at"),
                files == 0 ? null : Sql.instant(row, "last_at"));
    }
}
