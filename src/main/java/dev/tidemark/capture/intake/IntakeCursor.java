package dev.tidemark.capture.intake;

import dev.tidemark.capture.intake.IntakeBatches.Fetched;
import dev.tidemark.capture.intake.IntakeBatches.Transaction;
import dev.tidemark.db.Sql;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Takes changes out of the intake, transaction by transaction and row by row. */
public final class IntakeCursor implements AutoCloseable {
    /** Each new statement shows other replicas that the lock's holder is alive. */
    private static final int ROWS_PER_COPY = 20_000;

    private static final String LARGE_ROW = """
            select (c).actor, (c).context, (c).body
              from (select tidemark.trimmed(change, ?) as c from %s where ctid = ?::tid offset 0) large""";

    private final LogWriter log;
    private final IntakeBatches batches;
    private final IntakeRow row;
    private @Nullable List<Fetched> batch;
    private int index;
    private long lastSeq = -1;
    private long previousSeq;
    private long read;

    /** Closes the batches when it is closed. */
    public IntakeCursor(LogWriter log, IntakeBatches batches) throws SQLException {
        this.log = log;
        this.batches = batches;
        row = new IntakeRow(
                "UTF8".equals(log.connection().unwrap(PGConnection.class).getParameterStatus("server_encoding")));
    }

    /** The transaction that follows the rows taken so far, or null at the end. It moves nothing on. */
    public @Nullable Transaction upcoming() throws SQLException {
        Fetched next = peek();
        return next == null ? null : next.transaction();
    }

    /** Whether the round's connection still sees the upcoming transaction, which another replica would have taken first. */
    public boolean isStillWaiting() throws SQLException {
        return Sql.one(
                log.connection(),
                "select exists (select from tidemark.intake where xid = ?::text::xid8)",
                found -> found.getBoolean(1),
                Objects.requireNonNull(upcoming()).xid());
    }

    /** Starts on the {@linkplain #upcoming upcoming} transaction. */
    public void begin(Transaction transaction) throws SQLException {
        requireOrder(transaction.lastSeq() > lastSeq);
        batches.taking(transaction);
        lastSeq = transaction.lastSeq();
        previousSeq = -1;
    }

    /** Null at the transaction's end. The next call overwrites the row. */
    public @Nullable IntakeRow next() throws SQLException {
        Fetched next = peek();
        if (next == null || next.transaction().lastSeq() != lastSeq) {
            return null;
        }
        index++;
        if (++read % ROWS_PER_COPY == 0) {
            log.connection();
        }
        row.read(next.change());
        requireOrder(row.seq() >= previousSeq);
        previousSeq = row.seq();
        if (next.place() != null) {
            try (var large = Sql.prepare(
                            log.connection(),
                            LARGE_ROW.formatted(batches.table().name()),
                            IntakeRow.MAX_IMAGE_BYTES,
                            next.place());
                    var found = large.executeQuery()) {
                found.next();
                row.complete(found.getBytes(1), found.getBytes(2), found.getBytes(3));
            }
        }
        return row;
    }

    /** False if it reads what was set aside. */
    public boolean readsIntake() {
        return batches.table().equals(IntakeTable.INTAKE);
    }

    public long rowsRead() {
        return read;
    }

    public void removeWhatWasRead() throws SQLException {
        long removed = batches.removeTaken();
        if (removed != read) {
            throw new IllegalStateException("Read " + read + " intake rows but would delete " + removed + ".");
        }
    }

    @Override
    public void close() throws SQLException {
        batches.close();
    }

    private @Nullable Fetched peek() throws SQLException {
        if (batch == null || (index == batch.size() && batch.size() == IntakeBatches.ROWS)) {
            batch = batches.next();
            index = 0;
        }
        return index < batch.size() ? batch.get(index) : null;
    }

    /** An outer ORDER BY would sort every row again. A nested loop keeps the order, and this holds it to that. */
    private static void requireOrder(boolean inOrder) {
        if (!inOrder) {
            throw new IllegalStateException("The intake was read out of order.");
        }
    }
}
