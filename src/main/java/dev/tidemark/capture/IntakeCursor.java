package dev.tidemark.capture;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes a backlog out of the intake in sealing order: whole transactions, by the last sequence value that each drew. */
final class IntakeCursor implements AutoCloseable {
    private static final int FETCH_ROWS = 2_000;

    /** Each new statement shows other replicas that the lock's holder is alive. */
    private static final int ROWS_PER_SHARED_COPY = 20_000;

    /** Large rows come without their bodies, which are fetched one by one. That bounds a batch in bytes. */
    private static final String ROWS_WHERE = """
            select xid, case when pg_column_size(change) > 8000 then ctid end as place,
                   case when pg_column_size(change) > 8000 then tidemark.trimmed(change, 0) else change end as c
              from tidemark.intake where %s offset 0""";

    /**
     * A restored intake can hold another cluster's transaction ids, so the home is part of a transaction's identity. The
     * fields are picked before grouping, which would otherwise sort whole rows.
     */
    private static final String TRANSACTIONS = """
            select xid, home, max(seq) as last_seq, (extract(epoch from max(at)) * 1000000)::int8 as last_micros,
                   bool_or(has_old) and bool_or(has_new) and count(*) > 1 as revisits
              from (select xid, left((c).source, 8) collate "C" as home, (c).seq, (c).at,
                           (c).old_tid is not null as has_old, (c).new_tid is not null as has_new
                      from (%s) waiting offset 0) narrow
             group by xid, home order by last_seq""".formatted(ROWS_WHERE.formatted(Backlog.CONDITION));

    private static final String QUERY =
            """
            with bounds as %s
            select t.last_seq, t.last_micros, t.revisits, record_send(i.c), i.place
              from (%s) t cross join lateral (
                select c, place from (%s) own where starts_with((c).source, t.home) order by (c).seq) i""".formatted(Backlog.BOUNDS, TRANSACTIONS, ROWS_WHERE.formatted("xid = t.xid"));

    private static final String LARGE_ROW = """
            select (c).actor, (c).context, (c).body
              from (select tidemark.trimmed(change, ?) as c from tidemark.intake where ctid = ?::tid offset 0) large""";

    private final LogWriter log;
    private final Backlog backlog;
    private final @Nullable Connection reader;
    private final PreparedStatement statement;
    private final ResultSet rows;
    private final IntakeRow row = new IntakeRow();
    private long read;
    private long removed;
    private long transaction = -1;
    private boolean beginsTransaction;

    /** Reads on {@code reader}, which has the round's snapshot, or without one on the round's own connection. */
    IntakeCursor(LogWriter log, Backlog backlog, @Nullable Connection reader) throws SQLException {
        this.log = log;
        this.backlog = backlog;
        this.reader = reader;
        statement = Sql.prepareBinary(source(), QUERY, backlog.sinceSnapshot());
        statement.setFetchSize(FETCH_ROWS);
        // While a reader sorts, the round's connection is free. The reader does not see what it deletes meanwhile.
        var early = reader == null ? CompletableFuture.completedFuture(0) : CompletableFuture.supplyAsync(this::remove);
        try {
            rows = statement.executeQuery();
        } finally {
            removed = early.join();
        }
    }

    /** Null at the end. The next call overwrites the row. */
    @Nullable
    IntakeRow next() throws SQLException {
        if (read % (reader == null ? FETCH_ROWS : ROWS_PER_SHARED_COPY) == 0) {
            // The driver cannot fetch during a COPY on the same connection.
            log.connection();
        }
        if (!rows.next()) {
            return null;
        }
        read++;
        long previousSeq = row.seq();
        row.read(rows.getBytes(4));
        checkOrder(rows.getLong(1), previousSeq);
        String place = rows.getString(5);
        if (place != null) {
            // Few large rows would make a long COPY.
            log.connection();
            try (var large = Sql.prepare(source(), LARGE_ROW, IntakeRow.MAX_IMAGE_BYTES, place);
                    var found = large.executeQuery()) {
                found.next();
                row.complete(found.getBytes(1), found.getBytes(2), found.getBytes(3));
            }
        }
        return row;
    }

    boolean beginsTransaction() {
        return beginsTransaction;
    }

    long lastWriteMicros() throws SQLException {
        return rows.getLong(2);
    }

    boolean mayRevisitKeys() throws SQLException {
        return rows.getBoolean(3);
    }

    /** Gives the number of rows. */
    long removeWhatWasRead() {
        if (reader == null) {
            removed = remove();
        }
        if (removed != read) {
            throw new IllegalStateException("Read " + read + " intake rows but would delete " + removed + ".");
        }
        return read;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    private Connection source() throws SQLException {
        return reader == null ? log.connection() : reader;
    }

    /** Under the round's snapshot this meets exactly the rows that are read, whatever has committed since. */
    private int remove() {
        try {
            return Sql.update(
                    log.connection(),
                    "with bounds as " + Backlog.BOUNDS + " delete from tidemark.intake where " + Backlog.CONDITION,
                    backlog.sinceSnapshot());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    /** An outer ORDER BY would sort every row again. A nested loop keeps the order, and this holds it to that. */
    private void checkOrder(long rowTransaction, long previousSeq) {
        beginsTransaction = rowTransaction != transaction;
        if (beginsTransaction ? rowTransaction < transaction : row.seq() < previousSeq) {
            throw new IllegalStateException("The intake was read out of order.");
        }
        transaction = rowTransaction;
    }
}
