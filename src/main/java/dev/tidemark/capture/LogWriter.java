package dev.tidemark.capture;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.value.JsonBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Appends one round's entries and commits to the log, and numbers and times them. */
final class LogWriter implements AutoCloseable {
    /** The parts of a row's entry. Empty buffers are stored as null. */
    record RowParts(JsonBuffer changed, JsonBuffer before, JsonBuffer after, JsonBuffer detail) {}

    private static final int LOG_COLUMNS = 20;
    private static final int COMMITS_PER_INSERT = 5_000;

    private final Connection connection;
    private final CopyStream copy;
    private final long earliestMicros;
    private final Anchors anchors;
    private long[] commitMicros = new long[16];
    private int[] commitEntries = new int[16];
    private int bufferedCommits;
    private long lastVersion;
    private long lastMicros;
    private long micros;
    private int position;
    private Author author = Author.NOBODY;

    /** No transaction of this round can have committed before {@code earliest}. */
    LogWriter(Connection connection, Probe probe, Instant earliest, Anchors anchors) {
        this.connection = connection;
        this.anchors = anchors;
        copy = new CopyStream(connection, "tidemark.log");
        lastVersion = probe.version();
        lastMicros = Times.micros(probe.committedAt());
        earliestMicros = Times.micros(earliest);
    }

    /** The round's connection, free for a statement, with every entry so far in the table. */
    Connection connection() throws SQLException {
        copy.finish();
        return connection;
    }

    void begin(long lastWriteMicros) {
        micros = Math.max(Math.max(lastWriteMicros, earliestMicros), lastMicros + 1);
    }

    void setAuthor(Author newAuthor) {
        author = newAuthor;
    }

    /** The open transaction's version, which it keeps only if it gets an entry. */
    long version() {
        return lastVersion + 1;
    }

    /** The next entry's position. */
    int position() {
        return position;
    }

    Instant time() {
        return Times.instant(micros);
    }

    void addEvent(Shape shape, Op op, byte @Nullable [] detail) throws SQLException {
        beginEntry(shape).nothing().nothing();
        writeOp(op).nothing().nothing().nothing().nothing().nothing().nothing().bytes(detail);
        endEntry();
    }

    void addRow(
            Shape shape,
            Op op,
            @Nullable UUID rowId,
            byte @Nullable [] key,
            byte @Nullable [] previousKey,
            RowParts parts)
            throws SQLException {
        JsonBuffer before = parts.before();
        JsonBuffer after = parts.after();
        beginEntry(shape);
        int head = 0;
        int tail = 0;
        if (op == Op.UPDATE && after.size() > 0) {
            int shorter = Math.min(before.size(), after.size());
            int mismatch = Arrays.mismatch(before.array(), 0, shorter, after.array(), 0, shorter);
            head = mismatch < 0 ? shorter : mismatch;
            tail = sharedTail(before, after, shorter - head);
            copy.int4(head).int4(tail);
        } else {
            copy.nothing().nothing();
        }
        writeOp(op).uuid(rowId).bytes(key).bytes(previousKey);
        writePart(op == Op.UPDATE, parts.changed(), 0, 0);
        writePart(op != Op.INSERT, before, head, tail);
        writePart(op != Op.DELETE, after, 0, 0);
        writePart(op != Op.INSERT, parts.detail(), 0, 0);
        endEntry();
    }

    void end() throws SQLException {
        if (position == 0) {
            return;
        }
        if (bufferedCommits == commitMicros.length) {
            commitMicros = Arrays.copyOf(commitMicros, 2 * bufferedCommits);
            commitEntries = Arrays.copyOf(commitEntries, 2 * bufferedCommits);
        }
        commitMicros[bufferedCommits] = micros;
        commitEntries[bufferedCommits++] = position;
        lastVersion++;
        lastMicros = micros;
        position = 0;
        anchors.consider(lastVersion, micros);
        if (bufferedCommits == COMMITS_PER_INSERT) {
            flush();
        }
    }

    void flush() throws SQLException {
        if (bufferedCommits > 0) {
            Sql.update(
                    connection(),
                    """
                    insert into tidemark.commit
                    select version, at, greatest(at, clock_timestamp()), entries, version = any (?)
                      from unnest(?, ?) with ordinality c (micros, entries, place),
                           lateral (select ? + place as version, 'epoch'::timestamptz + micros * interval '1 us' as at) n""",
                    anchors.versions(),
                    Arrays.copyOf(commitMicros, bufferedCommits),
                    Arrays.copyOf(commitEntries, bufferedCommits),
                    lastVersion - bufferedCommits);
            bufferedCommits = 0;
        }
    }

    long lastVersion() {
        return lastVersion;
    }

    Instant lastCommittedAt() {
        return Times.instant(lastMicros);
    }

    @Override
    public void close() throws SQLException {
        copy.close();
    }

    private CopyStream beginEntry(Shape shape) {
        return copy.beginRow(LOG_COLUMNS)
                .int8(version())
                .int8(micros - Times.POSTGRES_EPOCH_MICROS)
                .int4(position)
                .int4(shape.tableId())
                .int4(shape.id());
    }

    private CopyStream writeOp(Op op) {
        copy.out().appendInt32(1).append(op.code());
        return copy;
    }

    private void writePart(boolean wanted, JsonBuffer part, int head, int tail) throws SQLException {
        if (wanted && part.size() > 0) {
            copy.bytes(part.array(), head, part.size() - tail);
        } else {
            copy.nothing();
        }
    }

    private void endEntry() throws SQLException {
        // Nothing is erased yet.
        author.write(copy.nothing().out());
        copy.endRow();
        position++;
    }

    private static int sharedTail(JsonBuffer one, JsonBuffer other, int most) {
        byte[] oneBytes = one.array();
        byte[] otherBytes = other.array();
        int oneLast = one.size() - 1;
        int otherLast = other.size() - 1;
        int tail = 0;
        while (tail < most && oneBytes[oneLast - tail] == otherBytes[otherLast - tail]) {
            tail++;
        }
        return tail;
    }
}
