package dev.tidemark.log.tier;

import dev.tidemark.db.TableName;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.ArchiveFiles;
import dev.tidemark.log.archive.Folders;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.FileEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The files of one step of archiving. It ends with a transaction, so that only a very large one takes several. */
final class FileBatch {
    /** @param entries its row changes */
    record Written(Position after, Mark last, int entries) {}

    /** A file is held in memory, and an erasure rewrites it whole. */
    private static final int FULL_ENTRIES = 100_000;

    private static final long FULL_BYTES = 6 << 20;

    /** A full file takes this much more to finish its transaction. */
    private static final double OVERFULL = 1.3;

    private final Connection connection;
    private final ArchiveFiles store;
    private final int tableId;
    private final List<Written> files = new ArrayList<>();
    private final List<Long> versions = new ArrayList<>();
    private final Entries entries;
    private @Nullable Entry next;

    FileBatch(Connection connection, ArchiveFiles store, int tableId, Entries entries) {
        this.connection = connection;
        this.store = store;
        this.tableId = tableId;
        this.entries = entries;
    }

    /** Returns whether it took all of them. */
    boolean fill() throws SQLException {
        for (advance(); next != null && (files.isEmpty() || isInLastVersion(next)); ) {
            Position start = next.at();
            TableName name = next.shape().name();
            long day = dayOf(next);
            var file = new FileEncoder();
            boolean overfull;
            do {
                take(file, next);
                // There may be no room for the entry after a very large one until the file is written.
                overfull = fullness(file) >= OVERFULL;
                if (!overfull) {
                    advance();
                }
            } while (next != null
                    && dayOf(next) == day
                    && next.shape().name().equals(name)
                    && (fullness(file) < 1 || isInLastVersion(next)));
            var outline = store.add(connection, tableId, Folders.of(name, day), start.version(), file);
            files.add(new Written(start.previous(), outline.last(), outline.entries()));
            if (overfull) {
                advance();
            }
        }
        return next == null;
    }

    List<Written> files() {
        return files;
    }

    long[] versions() {
        return versions.stream().mapToLong(Long::longValue).toArray();
    }

    private void take(FileEncoder file, Entry entry) {
        file.add(ArchivedEntry.of(entry));
        if (!isInLastVersion(entry)) {
            versions.add(entry.version());
        }
        next = null;
    }

    private static double fullness(FileEncoder file) {
        return Math.max((double) file.entries() / FULL_ENTRIES, (double) file.bytes() / FULL_BYTES);
    }

    private boolean isInLastVersion(Entry entry) {
        return !versions.isEmpty() && versions.get(versions.size() - 1) == entry.version();
    }

    /** Schema history is kept for ever, so it has no place in files that expire. */
    private void advance() throws SQLException {
        do {
            next = entries.next();
        } while (next != null && next.op() == Op.DDL);
    }

    private static long dayOf(Entry entry) {
        return Math.floorDiv(entry.committedMicros(), TimeUnit.DAYS.toMicros(1));
    }
}
