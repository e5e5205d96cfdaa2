package dev.tidemark.log.write;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.log.store.CopyStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends one round's entries and commits to the log, and numbers and times them. */
public final class LogWriter implements AutoCloseable {
    /** An entry of a version, and the position that it is to have. */
    public record Move(long version, int from, int to) {}

    private static final int COMMITS_PER_INSERT = 5_000;
    private static final int MAX_SHOWN_BYTES = 1 << 20;
    private static final int MAX_KEPT_BYTES = 12 << 20;

    private final Connection connection;
    private final CopyStream copy;
    private final Anchors anchors;
    private final LargeValues largeValues = new LargeValues();
    private long earliestMicros;
    private @Nullable List<Entry> kept;
    private long keptBytes;
    private @Nullable Consumer<Entry> onlooker;
    private long[] commitMicros = new long[16];
    private int[] commitEntries = new int[16];
    private int bufferedCommits;
    private long lastVersion;
    private long lastMicros;
    private long micros;
    private int position;
    private Author author = Author.NOBODY;

    /** Appends after {@code end}. No transaction of this round can have committed before {@code earliest}. */
    public LogWriter(Connection connection, Mark end, Instant earliest, Anchors anchors) {
        this.connection = connection;
        this.anchors = anchors;
        copy = new CopyStream(connection, "tidemark.log");
        lastVersion = end.version();
        lastMicros = end.committedMicros();
        earliestMicros = Times.micros(earliest);
    }

    /** The round's connection, free for a statement, with every entry so far in the table. */
    public Connection connection() throws SQLException {
        copy.finish();
        return connection;
    }

    /** No later transaction of this round can have committed before the time. */
    public void notBefore(Instant time) {
        earliestMicros = Math.max(earliestMicros, Times.micros(time));
    }

    /** From now on, also holds the entries in memory while they are small and stay as they were written. */
    public void keepEntries() {
        kept = new ArrayList<>();
        keptBytes = 0;
    }

    /** From now on, shows it each entry as it is added. A very large one comes without its key and rows. */
    public void showEntriesTo(Consumer<Entry> newOnlooker) {
        onlooker = newOnlooker;
    }

    public @Nullable List<Entry> keptEntries() {
        return kept;
    }

    public void begin(long lastWriteMicros) {
        micros = Math.max(Math.max(lastWriteMicros, earliestMicros), lastMicros + 1);
    }

    public void setAuthor(Author newAuthor) {
        author = newAuthor;
    }

    /** The open transaction's version, which it keeps only if it gets an entry. */
    public long version() {
        return lastVersion + 1;
    }

    /** The next entry's position. */
    public int position() {
        return position;
    }

    public Instant time() {
        return Times.instant(micros);
    }

    public void addEvent(Shape shape, Op op, byte @Nullable [] detail) throws SQLException {
        add(NewEntry.ofEvent(shape, op, detail));
    }

    public void add(NewEntry entry) throws SQLException {
        var stored = LargeValues.concern(entry)
                ? largeValues.store(connection(), entry, version())
                : new LargeValues.Stored(entry.before(), entry.after(), null);
        entry.write(copy, version(), position, micros, author, stored);
        // Asked before the copy is made, which a very large row must be spared.
        if (keptBytes + entry.valueBytes() > MAX_KEPT_BYTES) {
            kept = null;
        }
        if (kept != null) {
            var copied = entry.toEntry(version(), position, micros, author);
            keptBytes += copied.size();
            kept.add(copied);
        }
        if (onlooker != null) {
            onlooker.accept(
                    entry.valueBytes() > MAX_SHOWN_BYTES
                            ? Entry.bare(version(), position, entry.shape(), entry.op(), entry.rowId())
                            : entry.toEntry(version(), position, micros, author));
        }
        position++;
    }

    /** Lets entries of this round swap their positions. */
    public void reorder(List<Move> moves) throws SQLException {
        long[] versions = moves.stream().mapToLong(Move::version).toArray();
        int[] from = moves.stream().mapToInt(Move::from).toArray();
        int[] to = moves.stream().mapToInt(Move::to).toArray();
        // The primary key is checked row by row, so entries swap by way of negative positions.
        int[] parked = moves.stream().mapToInt(move -> -1 - move.to()).toArray();
        String move = """
                update tidemark.log set position = m.target
                  from unnest(?, ?, ?) m (version, origin, target)
                 where log.version = m.version and log.position = m.origin""";
        Sql.update(connection(), move, versions, from, parked);
        Sql.update(connection(), move, versions, parked, to);
        kept = null;
    }

    public void end() throws SQLException {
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

    public void flush() throws SQLException {
        if (largeValues.hasPending()) {
            largeValues.flush(connection());
        }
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

    public long lastVersion() {
        return lastVersion;
    }

    public Instant lastCommittedAt() {
        return Times.instant(lastMicros);
    }

    @Override
    public void close() throws SQLException {
        copy.close();
    }
}
