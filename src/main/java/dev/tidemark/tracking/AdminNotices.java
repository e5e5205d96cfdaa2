package dev.tidemark.tracking;

import dev.tidemark.capture.intake.Notice;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Tells the sealer of an admin's wish through the intake, so that it takes effect in order among the rows. */
final class AdminNotices {
    private AdminNotices() {}

    static void send(Connection connection, int tableId, Notice.Kind kind, Map<String, Object> details)
            throws SQLException {
        Sql.update(connection, "select tidemark.note(?, ?, ?::jsonb)", tableId, kind.name(), StoredJson.write(details));
    }
}
