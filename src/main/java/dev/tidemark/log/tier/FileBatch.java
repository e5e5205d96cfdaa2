package dev.tidemark.log.tier;

import dev.tidemark.db.TableName;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.ArchiveFiles;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.FileEncoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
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

    /** A file's name may have 255 bytes. */
    private static final int MAX_NAME_LENGTH = 200;

    private final Connection connection;
    private final ArchiveFiles store;
    private final int tableId;
    private final List<Written> files = new ArrayList<>();
    private final List<Long> versions = new ArrayList<>();

    FileBatch(Connection connection, ArchiveFiles store, int tableId) {
        this.connection = connection;
        this.store = store;
        this.tableId = tableId;
    }

    /** Returns whether it took all of them. */
    boolean fill(Entries entries) throws SQLException {
        Entry entry = next(entries);
        while (entry != null && (files.isEmpty() || isInLastVersion(entry))) {
            Position start = entry.at();
            TableName name = entry.shape().name();
            long day = dayOf(entry);
            var file = new FileEncoder();
            Mark last;
            do {
                file.add(ArchivedEntry.of(entry));
                last = entry.mark();
                if (!isInLastVersion(entry)) {
                    versions.add(entry.version());
                }
                entry = next(entries);
            } while (entry != null
                    && dayOf(entry) == day
                    && entry.shape().name().equals(name)
                    && hasRoom(file, entry));
            var outline = store.add(connection, tableId, folder(name, day), start.version(), file);
            files.add(new Written(start.previous(), last, outline.entries()));
        }
        return entry == null;
    }

    List<Written> files() {
        return files;
    }

    long[] versions() {
        return versions.stream().mapToLong(Long::longValue).toArray();
    }

    /** A full file takes a little more to finish its transaction. */
    private boolean hasRoom(FileEncoder file, Entry entry) {
        double fullness = Math.max((double) file.entries() / FULL_ENTRIES, (double) file.bytes() / FULL_BYTES);
        return fullness < (isInLastVersion(entry) ? 1.3 : 1);
    }

    private boolean isInLastVersion(Entry entry) {
        return !versions.isEmpty() && versions.get(versions.size() - 1) == entry.version();
    }

    /** Schema history is kept for ever, so it has no place in files that expire. */
    private static @Nullable Entry next(Entries entries) throws SQLException {
        Entry entry = entries.next();
        while (entry != null && entry.op() == Op.DDL) {
            entry = entries.next();
        }
        return entry;
    }

    private static long dayOf(Entry entry) {
        return Math.floorDiv(entry.committedMicros(), TimeUnit.DAYS.toMicros(1));
    }

    /** As Hive lays out partitions, which query engines turn into columns. */
    private static String folder(TableName name, long day) {
        String escaped = URLEncoder.encode(name.toString(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        if (escaped.length() > MAX_NAME_LENGTH) {
            // Cut before a whole character: its first escape is not one of UTF-8's following bytes, %80 to %BF.
            escaped = escaped.substring(0, MAX_NAME_LENGTH).replaceFirst("%[^89AB%]?[^%]?(%[89AB]?.?)*$", "");
        }
        return "table_name=" + escaped + "/day=" + LocalDate.ofEpochDay(day);
    }
}
