package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Author;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.log.store.CopyStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends one round's entries and commits to the log, and numbers and times them. */
public final class LogWriter implements AutoCloseable {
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
    public Connection connection() throws SQLException {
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
        add(NewEntry.ofEvent(shape, op, detail));
    }

    void add(NewEntry entry) throws SQLException {
        long bytesBefore = copy.bytesWritten();
        entry.write(copy, version(), position, micros, author);
        long size = KEPT_ENTRY_OVERHEAD_BYTES + copy.bytesWritten() - bytesBefore;
        keptBytes += size;
        if (keptBytes > MAX_KEPT_BYTES) {
            dropEntries();
        }
        if (kept != null) {
            kept.add(entry.toEntry(version(), position, micros, author, size));
        }
        position++;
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
}
