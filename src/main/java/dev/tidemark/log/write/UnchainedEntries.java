package dev.tidemark.log.write;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The newest entries that this replica has sealed, without a hole, until the chain takes them. Reading them back costs
 * the database more than hashing them costs us. Any may be dropped at any time, and the chain then reads the log.
 */
@Singleton
public class UnchainedEntries {
    /** All the entries from just after a position on, up to the last in the list. */
    public record Run(String incarnation, Position after, List<Entry> entries) {}

    private static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 32, 32 << 20);

    private final Deque<Entry> entries = new ArrayDeque<>();
    private Position after = Position.ORIGIN;
    private long bytes;
    private @Nullable Epoch epoch;
    private long lastVersion;

    /**
     * Takes the entries after a version and up to the head, or null if they were not kept. An erasure begins a new
     * epoch, which drops the erased values.
     */
    public synchronized void add(long afterVersion, Head head, @Nullable List<Entry> added) {
        long addedBytes =
                added == null ? 0 : added.stream().mapToLong(Entry::size).sum();
        if (afterVersion != lastVersion || !head.epoch().equals(epoch) || bytes + addedBytes > MAX_BYTES) {
            lastVersion = afterVersion;
            dropAll();
        }
        epoch = head.epoch();
        lastVersion = head.version();
        if (added == null || addedBytes > MAX_BYTES) {
            dropAll();
        } else {
            entries.addAll(added);
            bytes += addedBytes;
        }
    }

    public synchronized int count() {
        return entries.size();
    }

    /** Drops what the chain covers, and gives the next so many entries if there are as many. */
    public synchronized Optional<Run> next(Position covered, int count) {
        while (!entries.isEmpty() && !entries.getFirst().at().isAfter(covered)) {
            Entry chained = entries.removeFirst();
            bytes -= chained.size();
            after = chained.at();
        }
        return epoch == null || entries.size() < count
                ? Optional.empty()
                : Optional.of(new Run(
                        epoch.incarnation(),
                        after,
                        entries.stream().limit(count).toList()));
    }

    public synchronized void dropAll() {
        entries.clear();
        bytes = 0;
        after = Position.endOf(lastVersion);
    }
}
