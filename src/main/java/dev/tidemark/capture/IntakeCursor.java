package dev.tidemark.capture;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Streams a backlog in sealing order: whole transactions, by the last sequence value that each drew. */
final class IntakeCursor implements AutoCloseable {
    private static final int FETCH_ROWS = 2_000;

    /** Each new statement shows other replicas that the lock's holder is alive. */
    private static final int ROWS_PER_SHARED_COPY = 20_000;

    /** An image longer than this cannot be held beside its JSON and its counterpart. */
    private static final long MAX_IMAGE_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 6, 300_000_000);

    /**
     * A restored intake can hold another cluster's transaction ids, so the home is part of a transaction's identity. Large
     * rows are left out and fetched one by one, which bounds a batch in bytes.
     */
    private static final String QUERY = "with bounds as " + Backlog.BOUNDS + """
            select t.last_seq, t.last_micros, t.revisits, i.relation::int8, i.old_tid, i.new_tid, i.source,
                   left(i.actor, 1024), i.db_user, i.db_role, case when small then i.context end,
                   case when small then i.old_row end, case when small then i.new_row end,
                   case when not small then i.place end, i.seq
              from (select xid, left(source, 8) as home, max(seq) as last_seq,
                           (extract(epoch from max(at)) * 1000000)::int8 as last_micros,
                           count(old_tid) > 0 and count(new_tid) > 0 and count(*) > 1 as revisits
                      from tidemark.intake where\s""" + Backlog.CONDITION + """
                     group by 1, 2 order by last_seq) t
              cross join lateral (
                select *, ctid as place,
                       coalesce(octet_length(old_row)::int8, 0) + coalesce(octet_length(new_row), 0)
                         + coalesce(octet_length(context), 0) <= 8192 as small
                  from tidemark.intake where xid = t.xid and starts_with(source, t.home) order by seq) i""";

    private static final String LARGE_ROW = """
            select left(context, 65536), case when octet_length(old_row) <= ? then old_row end,
                   case when octet_length(new_row) <= ? then new_row end
              from tidemark.intake where ctid = ?::tid""";

    private final LogWriter log;
    private final @Nullable Connection reader;
    private final PreparedStatement statement;
    private final ResultSet rows;
    private long read;
    private long transaction = -1;
    private long seq;
    private boolean beginsTransaction;
    private byte[] sourceText = {};
    private Source source = new Source("", 0, "", "");
    private Author author = Author.NOBODY;
    private long oldTid;
    private long newTid;
    private byte @Nullable [] oldRow;
    private byte @Nullable [] newRow;

    /** Reads on {@code reader}, which has the round's snapshot, or without one on the round's own connection. */
    IntakeCursor(LogWriter log, Backlog backlog, @Nullable Connection reader) throws SQLException {
        this.log = log;
        this.reader = reader;
        statement = Sql.prepare(reader == null ? log.connection() : reader, QUERY, backlog.sinceSnapshot());
        statement.setFetchSize(FETCH_ROWS);
        rows = statement.executeQuery();
    }

    boolean next() throws SQLException {
        if (read++ % (reader == null ? FETCH_ROWS : ROWS_PER_SHARED_COPY) == 0) {
            // The driver cannot fetch during a COPY on the same connection.
            log.connection();
        }
        if (!rows.next()) {
            return false;
        }
        checkOrder(rows.getLong(1), rows.getLong(15));
        oldTid = tid(rows.getBytes(5));
        newTid = tid(rows.getBytes(6));
        byte[] text = rows.getBytes(7);
        if (!Arrays.equals(text, sourceText)) {
            sourceText = text;
            source = Source.parse(text);
        }
        String place = rows.getString(14);
        if (place == null) {
            readPayload(rows, 11);
        } else {
            try (var large = Sql.prepare(log.connection(), LARGE_ROW, MAX_IMAGE_BYTES, MAX_IMAGE_BYTES, place);
                    var row = large.executeQuery()) {
                row.next();
                readPayload(row, 1);
            }
        }
        return true;
    }

    boolean beginsTransaction() {
        return beginsTransaction;
    }

    long seq() {
        return seq;
    }

    long lastWriteMicros() throws SQLException {
        return rows.getLong(2);
    }

    boolean mayRevisitKeys() throws SQLException {
        return rows.getBoolean(3);
    }

    /** 0 for an event. */
    long relation() throws SQLException {
        return rows.getLong(4);
    }

    Source source() {
        return source;
    }

    Author author() {
        return author;
    }

    long oldTid() {
        return oldTid;
    }

    long newTid() {
        return newTid;
    }

    /** Null if it is too large to read. The cursor lets go of it, so that the caller can. */
    byte @Nullable [] takeOldRow() {
        byte[] taken = oldRow;
        oldRow = null;
        return taken;
    }

    byte @Nullable [] takeNewRow() {
        byte[] taken = newRow;
        newRow = null;
        return taken;
    }

    long rowsRead() {
        return read - 1;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    /** An outer ORDER BY would sort every row again. A nested loop keeps the order, and this holds it to that. */
    private void checkOrder(long rowTransaction, long rowSeq) {
        beginsTransaction = rowTransaction != transaction;
        if (beginsTransaction ? rowTransaction < transaction : rowSeq < seq) {
            throw new IllegalStateException("The intake was read out of order.");
        }
        transaction = rowTransaction;
        seq = rowSeq;
    }

    private void readPayload(ResultSet payload, int firstColumn) throws SQLException {
        byte[] actor = rows.getBytes(8);
        byte[] user = rows.getBytes(9);
        byte[] role = rows.getBytes(10);
        byte[] context = payload.getBytes(firstColumn);
        if (!author.is(actor, context, user, role)) {
            author = new Author(actor, context, user, role);
        }
        oldRow = payload.getBytes(firstColumn + 1);
        newRow = payload.getBytes(firstColumn + 2);
    }

    /** Packs the text "(block,offset)" into a number. */
    private static long tid(byte @Nullable [] text) {
        if (text == null) {
            return Step.NO_ROW;
        }
        long block = 0;
        long number = 0;
        for (int i = 1; i < text.length - 1; i++) {
            if (text[i] == ',') {
                block = number;
                number = 0;
            } else {
                number = number * 10 + (text[i] - '0');
            }
        }
        return block << Short.SIZE | number;
    }
}
