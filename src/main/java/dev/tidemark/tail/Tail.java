package dev.tidemark.tail;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every entry of every table from some commit up to a head, in memory. Immutable. None is at or below a horizon. */
public final class Tail {
    private final Head head;
    private final Mark base;
    private final @Nullable Set<Integer> touched;

    /** Shared with the next tail, which writes only past {@code size}. */
    private final Entry[] entries;

    private final int size;
    private final long bytes;

    /** Shared with the next tail as long as each entry keeps its place in the array. */
    private final Map<TailIndex.Filing, TailIndex> indexes;

    /** Earlier entries were read back without their commits, by which a token is judged. */
    private final long firstKnownVersion;

    private Tail(
            Head head,
            Mark base,
            @Nullable Set<Integer> touched,
            Entry[] entries,
            int size,
            long bytes,
            Map<TailIndex.Filing, TailIndex> indexes,
            long firstKnownVersion) {
        this.firstKnownVersion = firstKnownVersion;
        this.indexes = indexes;
        this.head = head;
        this.base = base;
        this.touched = touched;
        this.entries = entries;
        this.size = size;
        this.bytes = bytes;
    }

    static Tail emptyAt(Head head, @Nullable Set<Integer> touched) {
        return new Tail(head, Mark.of(head), touched, new Entry[0], 0, 0, new ConcurrentHashMap<>(), head.version());
    }

    public Head head() {
        return head;
    }

    /** The entries here come after it. */
    public Mark base() {
        return base;
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    /** The tables with entries since the tail before this one. Null if anything may have changed, the catalog too. */
    @Nullable
    Set<Integer> touched() {
        return touched;
    }

    /** Whether all entries after the position, up to the head, are here. */
    public boolean covers(Position after) {
        return !after.isBefore(base.position()) && after.version() <= head.version();
    }

    /** True if the mark is covered and belongs to this history. False means that only the database can tell. */
    public boolean knows(Mark mark) {
        if (mark.version() < firstKnownVersion || !covers(mark.position())) {
            return false;
        }
        int index = indexAfter(Position.endOf(mark.version())) - 1;
        return mark.endOfVersion()
                .equals(index < 0 ? base : entries[index].mark().endOfVersion());
    }

    /** The entries after a position that is {@linkplain #covers covered}, in log order. Copies nothing. */
    public List<Entry> after(Position position) {
        return Collections.unmodifiableList(Arrays.asList(entries).subList(indexAfter(position), size));
    }

    /** Those of the entries after one position and up to another that are here. */
    public TailRange between(Position after, Position until) {
        int from = indexAfter(after);
        return new TailRange(entries, indexes, from, Math.max(from, indexAfter(until)));
    }

    /** The entries of an ascending query by table, or empty if only the database has them all. */
    public Optional<Entries> find(LogQuery query) {
        if (!covers(query.after())) {
            return Optional.empty();
        }
        var tableIds = query.tableIds() == null ? null : Set.copyOf(query.tableIds());
        return Optional.of(Entries.of(after(query.after()).stream()
                .takeWhile(entry -> !entry.at().isAfter(query.until()))
                .filter(entry -> tableIds == null || tableIds.contains(entry.tableId()))
                .filter(entry -> !query.eventsOnly() || !entry.op().changesOneRow())
                .iterator()));
    }

    /** Whether the head has the same catalog and history, so that this tail can grow to it. */
    public boolean leadsTo(Head other) {
        return head.epoch().equals(other.epoch());
    }

    boolean isAt(Head other) {
        return leadsTo(other) && head.version() == other.version();
    }

    /** Only the newest tail may be extended. Past {@code maxBytes}, the older half goes, by whole commits. */
    Tail extendedTo(Head newHead, List<Entry> added, Set<Integer> tables, long maxBytes) {
        int total = size + added.size();
        Entry[] all = total <= entries.length ? entries : Arrays.copyOf(entries, 2 * total);
        long allBytes = bytes;
        for (int i = size; i < total; i++) {
            all[i] = added.get(i - size);
            allBytes += all[i].size();
        }
        if (allBytes <= maxBytes) {
            return new Tail(newHead, base, tables, all, total, allBytes, indexes, firstKnownVersion);
        }
        int first = 0;
        while (first < total && (allBytes > maxBytes / 2 || all[first].version() == all[first - 1].version())) {
            allBytes -= all[first++].size();
        }
        Mark newBase = all[first - 1].mark().endOfVersion();
        return new Tail(
                newHead,
                newBase,
                tables,
                Arrays.copyOfRange(all, first, total),
                total - first,
                allBytes,
                new ConcurrentHashMap<>(),
                firstKnownVersion);
    }

    Tail precededBy(EarlierEntries earlier) {
        var all = Stream.concat(earlier.entries().stream(), Arrays.stream(entries, 0, size))
                .toArray(Entry[]::new);
        long added = earlier.entries().stream().mapToLong(Entry::size).sum();
        return new Tail(
                head,
                earlier.base(),
                touched,
                all,
                all.length,
                bytes + added,
                new ConcurrentHashMap<>(),
                firstKnownVersion);
    }

    private int indexAfter(Position position) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (entries[middle].at().isAfter(position)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
