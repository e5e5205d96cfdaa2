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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Fetches a backlog in sealing order: whole transactions, by the last sequence value that each drew. */
public final class IntakeBatches implements AutoCloseable {
    public record Transaction(long xid, long lastSeq, long lastWriteMicros, boolean mayRevisitKeys) {}

    /** @param place where to find the body of a large row, which {@code change} then lacks */
    @SuppressWarnings("ArrayRecordComponent")
    record Fetched(
            Transaction transaction,
            byte[] change,
            @Nullable String place) {}

    private static final int ROWS = 2_000;

    /** Large rows come without their bodies, which are fetched one by one. That bounds a batch in bytes. */
    private static final String ROWS_WHERE = """
            select xid, case when %1$s then ctid end as place,
                   case when %1$s then tidemark.trimmed(change, 0) else change end as c
              from tidemark.intake where %2$s offset 0""";

    /**
     * A restored intake can hold another cluster's transaction ids, so the home is part of a transaction's identity. The
     * fields are picked before grouping, which would otherwise sort whole rows.
     */
    private static final String TRANSACTIONS = """
            select xid, xid::text::int8 as number, home, max(seq) as last_seq,
                   (extract(epoch from max(at)) * 1000000)::int8 as last_micros,
                   bool_or(has_old) and bool_or(has_new) and count(*) > 1 as revisits
              from (select xid, left((c).source, 8) collate "C" as home, (c).seq, (c).at,
                           (c).old_tid is not null as has_old, (c).new_tid is not null as has_new
                      from (%s) waiting offset 0) narrow
             group by xid, home order by last_seq""".formatted(ROWS_WHERE.formatted(Intake.IS_LARGE, Backlog.CONDITION));

    private static final String QUERY =
            """
            with bounds as %s
            select t.number, t.last_seq, t.last_micros, t.revisits, record_send(i.c), i.place
              from (%s) t cross join lateral (
                select c, place from (%s) own where starts_with((c).source, t.home) order by (c).seq) i""".formatted(Backlog.BOUNDS, TRANSACTIONS, ROWS_WHERE.formatted(Intake.IS_LARGE, "xid = t.xid"));

    private final LogWriter log;
    private final PreparedStatement statement;
    private @Nullable ResultSet rows;
    private @Nullable CompletableFuture<List<Fetched>> coming;

    /** Reads one batch ahead on {@code reader}, or without one on the round's own connection. */
    IntakeBatches(LogWriter log, Backlog backlog, @Nullable Connection reader) throws SQLException {
        this.log = log;
        statement = Sql.prepareBinary(reader == null ? log.connection() : reader, QUERY, backlog.sinceSnapshot());
        statement.setFetchSize(ROWS);
        coming = reader == null ? null : CompletableFuture.supplyAsync(this::fetch);
    }

    static boolean isLast(List<Fetched> batch) {
        return batch.size() < ROWS;
    }

    List<Fetched> next() throws SQLException {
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
        coming = CompletableFuture.supplyAsync(this::fetch);
        return batch;
    }

    @Override
    public void close() throws SQLException {
        if (coming != null) {
            coming.handle((batch, failure) -> true).join();
        }
        statement.close();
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
