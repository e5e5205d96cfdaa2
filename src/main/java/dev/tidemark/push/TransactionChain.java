package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Loan;
import dev.tidemark.db.Sql;
import dev.tidemark.rows.DatabaseDefaults.WriteSettings;
import dev.tidemark.rows.Pipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends a push's database transactions. A commit gets no round trip of its own: it travels with the first
 * statements of the next transaction, which do not run if it fails.
 */
final class TransactionChain {
    /** The last transaction given to {@link #commitLater} may not have committed, and nothing after it has. */
    static final class CommitFailed extends Exception {
        final DatabaseException failure;

        private CommitFailed(SQLException failure) {
            super(null, null, false, false);
            this.failure = new DatabaseException(failure);
        }
    }

    private record Commit(String xid, Pipeline.Result<?> statement) {}

    // With row_security off, a policy that would hide a row raises an error. Pusher makes the commits durable.
    private static final String SETTINGS = """
            select pg_catalog.pg_current_xact_id(), pg_catalog.set_config('tidemark.actor', ?, true),
                   pg_catalog.set_config('row_security', 'off', true), pg_catalog.set_config('lock_timeout', '5s', true),
                   pg_catalog.set_config('synchronous_commit', 'off', true),
                   pg_catalog.set_config('request.jwt.claims', ?, true),\s""" + WriteSettings.SET;

    private final Connection connection;
    private final Pipeline pipeline;
    private final List<String> settings;
    private Pipeline.@Nullable Result<String> openXid;
    private @Nullable Commit last;

    TransactionChain(Connection connection, Pipeline pipeline, Sender sender, WriteSettings defaults) {
        this.connection = connection;
        this.pipeline = pipeline;
        settings = List.of(sender.caller().name(), sender.claimsJson(), defaults.searchPath(), defaults.timeZone());
    }

    /** The commit before it, if there is one, has begun the transaction. */
    void begin() throws SQLException {
        if (last == null) {
            pipeline.execute("begin isolation level read committed");
        }
        openXid = pipeline.query(SETTINGS, row -> row.getString(1), settings);
    }

    /** The commit has succeeded once a later statement has answered, or {@link #finish} has returned. */
    void commitLater() throws SQLException {
        String xid = Objects.requireNonNull(openXid).first().orElseThrow();
        last = new Commit(xid, pipeline.execute("commit and chain"));
    }

    /** Sees the last commit through, and rolls back whatever was begun after it. */
    void finish() throws SQLException, CommitFailed {
        var commit = last;
        last = null;
        if (commit == null) {
            pipeline.discard();
        } else {
            pipeline.discardAfter(commit.statement());
            try {
                commit.statement().all();
            } catch (SQLException failure) {
                requireCommitted(commit, failure);
            }
        }
        Loan.rollBack(connection);
    }

    /** The driver does not say which statement of a round trip failed. */
    private void requireCommitted(Commit commit, SQLException failure) throws CommitFailed {
        try {
            Loan.rollBack(connection);
            if (!Sql.one(
                    connection,
                    "select pg_catalog.pg_xact_status(?::pg_catalog.xid8) = 'committed'",
                    row -> row.getBoolean(1),
                    commit.xid())) {
                throw new CommitFailed(failure);
            }
        } catch (SQLException unknown) {
            throw new CommitFailed(unknown);
        }
    }
}
