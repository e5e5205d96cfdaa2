package dev.tidemark.capture.intake;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.write.LogWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Fetches a whole backlog with one query, which orders transactions by the last sequence value that each drew. */
public final class BacklogBatches implements IntakeBatches {
    private static final int TRANSACTIONS_PER_DELETE = 20_000;

    private static final String QUERY = """
            with bounds as %s
            select t.number, t.last_seq, t.last_micros, t.revisits, record_send(i.c), i.place
              from (%s order by last_seq) t cross join lateral (
                select c, place from (%s) own where starts_with((c).source, t.home) order by (c).seq) i""".formatted(
            Backlog.BOUNDS, IntakeTable.INTAKE.transactions(Backlog.CONDITION), IntakeTable.INTAKE.rows("xid = t.xid"));

    /** The common pool could be kept busy by anything else in the process. */
    private static final ExecutorService READ_AHEAD = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "tidemark-intake-reader");
        thread.setDaemon(true);
        return thread;
    });

    private final LogWriter log;
    private final Backlog backlog;
    private final PreparedStatement statement;
    private @Nullable ResultSet rows;

    /** Null without a reader. */
    private @Nullable CompletableFuture<List<Fetched>> coming;

    private LongStream.Builder xids = LongStream.builder();
    private long transactions;
    private long removed;

    /** Reads one batch ahead on {@code reader}, or without one on the round's own connection. */
    public BacklogBatches(LogWriter log, Backlog backlog, @Nullable Connection reader) throws SQLException {
        this.log = log;
        this.backlog = backlog;
        statement = Sql.prepareBinary(reader == null ? log.connection() : reader, QUERY, backlog.sinceSnapshot());
        statement.setFetchSize(ROWS);
        coming = reader == null ? null : CompletableFuture.supplyAsync(this::fetch, READ_AHEAD);
    }

    @Override
    public IntakeTable table() {
        return IntakeTable.INTAKE;
    }

    @Override
    public List<Fetched> next() throws SQLException {
        if (coming == null) {
            // The driver cannot fetch during a COPY on the same connection.
            log.connection();
            return fetch();
        }
        List<Fetched> batch;
        while ((batch = coming.copy()
                        .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                        .join())
                == null) {
            // A long sort must not make the lock's holder look frozen to other replicas.
            Sql.execute(log.connection(), "select");
        }
        coming = CompletableFuture.supplyAsync(this::fetch, READ_AHEAD);
        return batch;
    }

    @Override
    public void taking(Transaction transaction) throws SQLException {
        if (coming != null) {
            if (++transactions % TRANSACTIONS_PER_DELETE == 0) {
                removeByXid();
            }
            xids.add(transaction.xid());
        }
    }

    /** Call it at the end, or with a reader between any two transactions. */
    @Override
    public long removeTaken() throws SQLException {
        if (coming != null) {
            removeByXid();
            return removed;
        }
        // Under the query's own snapshot this meets exactly the rows that it read, whatever has committed since.
        return Sql.update(
                log.connection(),
                "with bounds as " + Backlog.BOUNDS + " delete from tidemark.intake where " + Backlog.CONDITION,
                backlog.sinceSnapshot());
    }

    @Override
    public void close() throws SQLException {
        if (coming != null) {
            coming.handle((batch, failure) -> true).join();
        }
        statement.close();
    }

    /** Meets too many rows if a restored transaction has the id of another. The retry then does without a reader. */
    private void removeByXid() throws SQLException {
        removed += Sql.update(
                log.connection(),
                "delete from tidemark.intake where xid = any ((select ?::text[]::xid8[])::xid8[])",
                (Object) xids.build().toArray());
        xids = LongStream.builder();
    }

    private List<Fetched> fetch() {
        try {
            ResultSet row = rows == null ? statement.executeQuery() : rows;
            rows = row;
            var batch = new ArrayList<Fetched>();
            Transaction transaction = null;
            while (batch.size() < ROWS && row.next()) {
                if (transaction == null || transaction.lastSeq() != row.getLong(2)) {
                    transaction = new Transaction(row.getLong(1), row.getLong(2), row.getLong(3), row.getBoolean(4));
                }
                batch.add(new Fetched(transaction, row.getBytes(5), row.getString(6)));
            }
            return batch;
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }
}
