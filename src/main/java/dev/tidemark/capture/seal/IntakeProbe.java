package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Backlog;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Epoch;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One look at the database: whether there is work, and where the log ends.
 *
 * @param startedAt precedes the snapshot, so whatever the snapshot does not see committed later
 * @param backlogRows counted only as far as the caller needs
 * @param newWriters transactions that have begun to write since the newest that the snapshot shows finished; only
 *     {@link #renew} counts them
 * @param incarnation null until a round has marked this start of the server
 */
record IntakeProbe(
        String snapshot,
        Instant startedAt,
        Instant serverStartedAt,
        @Nullable String incarnation,
        int backlogRows,
        int newWriters,
        long version,
        Instant committedAt,
        long generation,
        long sealerGeneration,
        @Nullable String watch,
        Instant floor) {

    /** The intake's statistics always say that it is empty, so the planner must be told to use its index. */
    private static final String SETTINGS =
            "set local enable_seqscan = off; set local jit = off; set local plan_cache_mode = force_generic_plan;";

    private static final String QUERY = "with bounds as " + Backlog.BOUNDS + """
            select pg_current_snapshot()::text as snapshot, transaction_timestamp() as started_at,
                   pg_postmaster_start_time() as server_started_at,
                   %s as incarnation,
                   %s as backlog_rows,
                   coalesce(head.version, 0) as version, coalesce(head.committed_at, 'epoch') as committed_at,
                   (select sum(value) from tidemark.generation) as generation,
                   (select value from tidemark.generation where owner = 'sealer') as sealer_generation,
                   tidemark.watch_stamp() as watch, floor.at as floor
              from tidemark.time_floor floor
              left join (select version, committed_at from tidemark.commit order by version desc limit 1) head on true""";

    /** Not serializable, whatever the database's default: that could make writers fail against our read. */
    private static final String GLANCE = "start transaction isolation level read committed, read only;" + SETTINGS
            + QUERY.formatted(Epoch.INCARNATION, Backlog.count(1)) + "; commit";

    /** The idle timeout frees the lock of a replica that froze between statements. */
    private static final String ROUND_SETTINGS = SETTINGS + """
            set local search_path = pg_catalog, pg_temp; set local statement_timeout = 0; set local work_mem = '32MB';
            set local idle_in_transaction_session_timeout = '30s'; set local lock_timeout = '2s';
            """;

    /**
     * Nothing before the lock may take a snapshot. A commit that is lost after clients saw it would break their tokens,
     * so it must be synchronous.
     */
    private static final String OPEN_ROUND = ROUND_SETTINGS + """
            lock table tidemark.round_lock in exclusive mode;
            select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') in ('off', 'local');
            """
            + QUERY.formatted(Epoch.INCARNATION, Backlog.count(Slicer.ROWS)) + "; set local lock_timeout = 0";

    boolean backlog() {
        return backlogRows > 0;
    }

    boolean isWorthSlicing() {
        return backlogRows >= Slicer.ROWS;
    }

    /**
     * Gives {@code reader} the round's snapshot. It must not queue for a lock behind someone who waits for the round. It
     * holds up no other replica, so it may idle through the round's long statements.
     */
    static void share(Connection round, Connection reader) throws SQLException {
        String snapshot = Sql.one(round, "select quote_literal(pg_export_snapshot())", row -> row.getString(1));
        reader.setAutoCommit(false);
        Sql.execute(
                reader,
                "set transaction isolation level repeatable read, read only; set transaction snapshot " + snapshot + ";"
                        + Sql.noTransactionTimeout(reader) + ROUND_SETTINGS
                        + "set local idle_in_transaction_session_timeout = '5min'");
    }

    /** This probe as of now, if no transaction has finished on the server since. It costs a fraction of a glance. */
    Optional<IntakeProbe> renew(Connection connection) throws SQLException {
        return Sql.first(
                connection,
                """
                select transaction_timestamp() as started_at,
                       age(pg_snapshot_xmax(pg_current_snapshot())::xid) as new_writers
                 where pg_current_snapshot()::text = ? and pg_postmaster_start_time() = ?""",
                row -> new IntakeProbe(
                        snapshot,
                        Sql.instant(row, "started_at"),
                        serverStartedAt,
                        incarnation,
                        backlogRows,
                        row.getInt("new_writers"),
                        version,
                        committedAt,
                        generation,
                        sealerGeneration,
                        watch,
                        floor),
                snapshot,
                serverStartedAt);
    }

    /** On an auto-commit connection, without the lock. */
    static IntakeProbe glance(Connection connection, Backlog backlog) throws SQLException {
        return run(connection, GLANCE, backlog);
    }

    /** Takes the lock, then the snapshot that the whole round works in. Null if a lock is not to be had soon. */
    static @Nullable IntakeProbe openRound(Connection connection, Backlog backlog) throws SQLException {
        connection.setAutoCommit(false);
        try {
            return run(
                    connection,
                    "set transaction isolation level repeatable read;" + Sql.noTransactionTimeout(connection)
                            + OPEN_ROUND,
                    backlog);
        } catch (SQLException failure) {
            if (!DatabaseException.isLockTimeout(failure)) {
                throw failure;
            }
            return null;
        }
    }

    private static IntakeProbe run(Connection connection, String statements, Backlog backlog) throws SQLException {
        try (var statement = Sql.prepare(connection, statements, backlog.sinceSnapshot())) {
            for (boolean hasRows = statement.execute(); ; hasRows = statement.getMoreResults()) {
                if (hasRows && statement.getResultSet().getMetaData().getColumnCount() > 1) {
                    return read(statement.getResultSet());
                }
            }
        }
    }

    private static IntakeProbe read(ResultSet row) throws SQLException {
        row.next();
        return new IntakeProbe(
                row.getString("snapshot"),
                Sql.instant(row, "started_at"),
                Sql.instant(row, "server_started_at"),
                row.getString("incarnation"),
                row.getInt("backlog_rows"),
                0,
                row.getLong("version"),
                Sql.instant(row, "committed_at"),
                row.getLong("generation"),
                row.getLong("sealer_generation"),
                row.getString("watch"),
                Sql.instant(row, "floor"));
    }
}
