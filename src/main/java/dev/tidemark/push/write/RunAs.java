package dev.tidemark.push.write;

import dev.tidemark.rows.Pipeline;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Switches one transaction between the collection's role and the service's. Writes and calls run as the former. Reads
 * cannot: the rules decide them, and a policy that hid a membership would change what a rule means.
 */
final class RunAs {
    private static final String SWITCH =
            "select pg_catalog.set_config('role', ?, true), pg_catalog.set_config('row_security', ?, true)";

    private final Pipeline pipeline;
    private final @Nullable String role;
    private boolean switched;

    RunAs(Pipeline pipeline, @Nullable String role) {
        this.pipeline = pipeline;
        this.role = role;
    }

    boolean hasRole() {
        return role != null;
    }

    void collectionRole() throws SQLException {
        if (role != null && !switched) {
            pipeline.execute(SWITCH, role, "on");
            switched = true;
        }
    }

    void service() throws SQLException {
        if (switched) {
            // Null restores the session's own role.
            pipeline.execute(SWITCH, Pipeline.untyped(null), "off");
            switched = false;
        }
    }
}
