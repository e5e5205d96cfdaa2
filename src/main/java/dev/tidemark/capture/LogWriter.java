package dev.tidemark.capture;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.value.JsonBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Appends one round's entries and commits to the log, and numbers and times them. */
final class LogWriter implements AutoCloseable {
    /** The parts of a row's entry. Empty buffers are stored as null. */
    record RowParts(JsonBuffer changed, JsonBuffer before, JsonBuffer after, JsonBuffer detail) {}

    /** A stretch of a buffer that is about to be reused, or a null value. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(byte @Nullable [] array, int from, int to) {
        static final Part NONE = new Part(null, 0, 0);

        static Part of(byte @Nullable [] whole) {
            return whole == null ? NONE : new Part(whole, 0, whole.length);
        }

        static Part of(boolean wanted, JsonBuffer buffer, int head, int tail) {
            return wanted && buffer.size() > 0 ? new Part(buffer.array(), head, buffer.size() - tail) : NONE;
        }

        void write(CopyStream copy) throws SQLException {
            if (array == null) {
                copy.nothing();
            } else {
                copy.bytes(array, from, to);
            }
        }

        byte @Nullable [] copy() {
            return array == null ? null : Arrays.copyOfRange(array, from, to);
        }
    }

    private static final int LOG_COLUMNS = 20;
    private static final int COMMITS_PER_INSERT = 5_000;
    private static final int MAX_KEPT_BYTES = 12 << 20;
    private static final int KEPT_ENTRY_OVERHEAD_BYTES = 300;

    private final Connection connection;
    private final CopyStream copy;
    private final Anchors anchors;
    private long earliestMicros;
    private @Nullable List<Entry> kept;
    private long keptBytes;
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

    /** No later transaction of this round can have committed before the time. */
    void notBefore(Instant time) {
        earliestMicros = Math.max(earliestMicros, Times.micros(time));
    }

    /** From now on, also holds the entries in memory while they are small and stay as they were written. */
    void keepEntries() {
        kept = new ArrayList<>();
        keptBytes = 0;
    }

    void dropEntries() {
        kept = null;
    }

    @Nullable
    List<Entry> keptEntries() {
        return kept;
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
        add(shape, op, null, null, null, 0, 0, Part.NONE, Part.NONE, Part.NONE, Part.of(detail));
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
        int head = 0;
        int tail = 0;
        if (op == Op.UPDATE && after.size() > 0) {
            int shorter = Math.min(before.size(), after.size());
            int mismatch = Arrays.mismatch(before.array(), 0, shorter, after.array(), 0, shorter);
            head = mismatch < 0 ? shorter : mismatch;
            tail = sharedTail(before, after, shorter - head);
        }
        add(
                shape,
                op,
                rowId,
                key,
                previousKey,
                head,
                tail,
                Part.of(op == Op.UPDATE, parts.changed(), 0, 0),
                Part.of(op != Op.INSERT, before, head, tail),
                Part.of(op != Op.DELETE, after, 0, 0),
                Part.of(op != Op.INSERT, parts.detail(), 0, 0));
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

    private void add(
            Shape shape,
            Op op,
            @Nullable UUID rowId,
            byte @Nullable [] key,
            byte @Nullable [] previousKey,
            int head,
            int tail,
            Part changed,
            Part before,
            Part after,
            Part detail)
            throws SQLException {
        long bytesBefore = copy.bytesWritten();
        copy.beginRow(LOG_COLUMNS)
                .int8(version())
                .int8(micros - Times.POSTGRES_EPOCH_MICROS)
                .int4(position)
                .int4(shape.tableId())
                .int4(shape.id());
        if (op == Op.UPDATE && after.array() != null) {
            copy.int4(head).int4(tail);
        } else {
            copy.nothing().nothing();
        }
        copy.out().appendInt32(1).append(op.code());
        copy.uuid(rowId).bytes(key).bytes(previousKey);
        changed.write(copy);
        before.write(copy);
        after.write(copy);
        detail.write(copy);
        // Nothing is erased yet.
        copy.nothing()
                .bytes(author.actor)
                .bytes(author.context)
                .bytes(author.user)
                .bytes(author.role)
                .endRow();

        long size = KEPT_ENTRY_OVERHEAD_BYTES + copy.bytesWritten() - bytesBefore;
        keptBytes += size;
        if (keptBytes > MAX_KEPT_BYTES) {
            dropEntries();
        }
        if (kept != null) {
            kept.add(new Entry(
                    version(),
                    position,
                    micros,
                    shape,
                    op,
                    rowId,
                    key,
                    previousKey,
                    changed.copy(),
                    head,
                    tail,
                    before.copy(),
                    after.copy(),
                    detail.copy(),
                    null,
                    author.actor,
                    author.context,
                    author.user,
                    author.role,
                    size));
        }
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
