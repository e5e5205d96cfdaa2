package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Backlog;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** Waits for the right to seal. A replica that froze while it held that right loses it. */
final class RoundLock {
    private static final int SILENT_WAITS_BEFORE_EVICTION = 4;

    /**
     * A working holder starts a new statement or sends more rows every few milliseconds, or keeps the server busy. No
     * timeout of PostgreSQL's ends a session whose client stops in the middle of a COPY or of reading rows.
     */
    private static final String SILENT_HOLDER = """
            select concat(pid, ' ', extract(epoch from state_change))
              from pg_locks join pg_stat_activity using (pid)
             where relation = 'tidemark.round_lock'::regclass and datname = current_database()
               and mode = 'ExclusiveLock' and granted and wait_event in ('ClientRead', 'ClientWrite')""";

    private RoundLock() {}

    static IntakeProbe open(Connection connection, Backlog backlog) throws SQLException {
        String suspect = "";
        int silentWaits = 0;
        while (true) {
            IntakeProbe probe = IntakeProbe.openRound(connection, backlog);
            if (probe != null) {
                return probe;
            }
            connection.rollback();
            connection.setAutoCommit(true);
            String holder = Sql.first(connection, SILENT_HOLDER, row -> row.getString(1))
                    .orElse("");
            silentWaits = holder.equals(suspect) ? silentWaits + 1 : 1;
            suspect = holder;
            if (!holder.isEmpty() && silentWaits >= SILENT_WAITS_BEFORE_EVICTION) {
                Sql.update(connection, "select pg_terminate_backend(split_part(?, ' ', 1)::int)", holder);
            }
        }
    }
}
