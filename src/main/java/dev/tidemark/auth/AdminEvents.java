package dev.tidemark.auth;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.db.Sql;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The permanent record of what admins did to the service itself. */
@Singleton
public class AdminEvents {
    private final ObjectMapper json;

    AdminEvents(ObjectMapper json) {
        this.json = json;
    }

    /** Appends in the connection's transaction, so the event stands or falls with the action. */
    public void record(Connection connection, Caller caller, String action, String subject, @Nullable Object details)
            throws SQLException {
        Sql.update(
                connection,
                "insert into tidemark.admin_event (actor, action, subject, details) values (?, ?, ?, ?::jsonb)",
                caller.name(),
                action,
                subject,
                details == null ? null : json.valueToTree(details).toString());
    }
}
