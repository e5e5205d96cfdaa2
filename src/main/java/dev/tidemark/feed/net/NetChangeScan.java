package dev.tidemark.feed.net;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page of net changes, in bounded memory. Each key's item stands where its last change lies, so a position is
 * all that a cursor needs.
 *
 * <p>The obvious way groups the whole range by key, which makes every page cost as much as all of them. Instead it reads
 * a window of entries and merges those of each key. Then it asks the index by row two things: which of these keys change
 * again after the window, and so belong to a later page, and what the others were when the range began.
 */
final class NetChangeScan {
    private static final int MIN_WINDOW_KEYS = 64;
    private static final int MAX_WINDOW_KEYS = 5000;
    private static final long MAX_WINDOW_BYTES = 4 << 20;
    static final long MAX_SCANNED_BYTES = 512L << 20;
    private static final int MAX_REMEMBERED_KEYS = 100_000;

    /** A sample counts for the entries that the database skipped, so that a page ends after about a million. */
    private static final long BYTES_PER_SAMPLE = 512L * LogQuery.SAMPLE_EVERY;

    private final LogStore log;
    private final Connection connection;
    private final NetRange range;
    private final Items items;

    /** Keys in the order of their last change so far. */
    private final Map<UUID, NetChange> window = new LinkedHashMap<>();

    /** Where the last change lies, for keys that were found to change after their window. */
    private final Map<UUID, Position> lastChanges = new HashMap<>();

    private Mark reached;
    private long scannedBytes;

    /** Whether some entries between the window's first and last were left out of it. */
    private boolean windowHasHoles;

    /**
     * Normally the index is asked which keys also change outside the window. Once most do, that query rules out too few
     * to pay, so all keys are treated as if they did.
     */
    private boolean mostKeysRecur;

    /** Whether the database leaves out entries whose key changes again, which pays only if that is most of them. */
    private boolean skipsSuperseded;

    NetChangeScan(LogStore log, Connection connection, NetRange range, Mark start, Items items) {
        this.log = log;
        this.connection = connection;
        this.range = range;
        this.items = items;
        reached = start;
    }

    /** Returns where it stopped, or empty at the end of the range. */
    Optional<Mark> run() throws SQLException {
        Optional<Mark> stop = scan();
        return skipsSuperseded ? scan() : stop;
    }

    /** Also stops when it turns on {@code skipsSuperseded}, which takes another query. */
    private Optional<Mark> scan() throws SQLException {
        int keysPerItem = 1;
        var rest = range.entriesAfter(reached.position()).expecting(Math.max(MIN_WINDOW_KEYS, items.room()) + 1);
        try (var entries = log.open(connection, skipsSuperseded ? rest.withoutSuperseded() : rest)) {
            for (Entry next = entries.next(); next != null; ) {
                if (items.isFull() || scannedBytes > MAX_SCANNED_BYTES) {
                    return Optional.of(reached);
                }
                Position start = reached.position();
                int width = Math.max(MIN_WINDOW_KEYS, Math.min(MAX_WINDOW_KEYS, items.room() * keysPerItem));
                next = fillWindow(next, entries, width);
                Set<UUID> recurring = next == null && start.equals(range.after()) ? Set.of() : recurringKeys(start);
                int keys = window.size();
                if (next != null) {
                    dropKeysThatChangeLater(recurring);
                }
                boolean mostlySuperseded = 2 * window.size() < keys;
                int before = items.count();
                Optional<Mark> stop = writeItems(recurring, windowHasHoles ? reached.position() : start);
                if (stop.isPresent()) {
                    return stop;
                }
                if (mostlySuperseded && !skipsSuperseded && !items.isFull() && range.showsEvents()) {
                    skipsSuperseded = true;
                    mostKeysRecur = true;
                    return Optional.of(reached);
                }
                if (2 * (items.count() - before) < width) {
                    keysPerItem = Math.min(MAX_WINDOW_KEYS, 2 * keysPerItem);
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the first entry after the window. */
    private @Nullable Entry fillWindow(Entry first, Entries entries, int width) throws SQLException {
        window.clear();
        windowHasHoles = skipsSuperseded;
        long heldBytes = 0;
        Entry entry = first;
        do {
            scannedBytes += entry.size() + (skipsSuperseded && LogQuery.isSample(entry) ? BYTES_PER_SAMPLE : 0);
            reached = entry.mark();
            if (range.counts(entry)) {
                heldBytes += take(entry);
            }
            entry = entries.next();
        } while (entry != null
                && window.size() < width
                && heldBytes < MAX_WINDOW_BYTES
                && scannedBytes <= MAX_SCANNED_BYTES);
        return entry;
    }

    /** Returns by how many bytes the window grew. */
    private long take(Entry entry) {
        UUID rowId = NetRange.keyOf(entry);
        Position last = lastChanges.get(rowId);
        if (last != null && last.isAfter(entry.at())) {
            windowHasHoles = true;
            return 0;
        }
        NetChange change = window.remove(rowId);
        long held = change == null ? 0 : change.size();
        // When entries are skipped, what is held for the key is a sample. Merging it would be wrong: if it is an
        // insert, it would be taken for the key's last insert, which may be among the skipped entries.
        if (change == null || skipsSuperseded) {
            change = new NetChange(entry);
        } else {
            change.add(entry);
        }
        window.put(rowId, change);
        return change.size() - held;
    }

    /** The window's keys that may also have changes outside it. */
    private Set<UUID> recurringKeys(Position start) throws SQLException {
        if (!mostKeysRecur) {
            int limit = window.size() + 1;
            var found = new RowHistory(connection, range.after(), range.until())
                    .outside(start, reached.position(), window.keySet(), limit);
            if (found.size() < limit) {
                return new HashSet<>(found);
            }
            mostKeysRecur = true;
        }
        return window.keySet();
    }

    private void dropKeysThatChangeLater(Set<UUID> recurring) throws SQLException {
        var unknown = recurring.stream()
                .filter(rowId -> !lastChanges.containsKey(rowId))
                .toList();
        var later = new RowHistory(connection, reached.position(), range.until()).lastOfEach(unknown, null);
        window.keySet().removeAll(later.keySet());
        if (lastChanges.size() < MAX_REMEMBERED_KEYS) {
            lastChanges.putAll(later);
        }
    }

    /**
     * Completes each key's change with its first entry in the range, and writes it. Returns where the page was full.
     *
     * @param unseenUntil the keys' entries that are not in the window lie at or before this position
     */
    private Optional<Mark> writeItems(Set<UUID> recurring, Position unseenUntil) throws SQLException {
        var rowIds = new ArrayList<UUID>();
        if (unseenUntil.isAfter(range.after())) {
            addListedColumns(unseenUntil);
            window.forEach((rowId, change) -> {
                if (recurring.contains(rowId)
                        && change.hasImages()
                        && change.last().rowId() != null) {
                    rowIds.add(rowId);
                }
            });
            addInserts(rowIds, unseenUntil);
        }
        var starts = rowIds.stream().map(this::startOf).toList();
        // Streamed beside the items, since a small last entry may follow a huge first one.
        try (Entries firsts =
                rowIds.isEmpty() ? () -> null : log.firstOfEach(connection, rowIds, starts, unseenUntil)) {
            Entry first = firsts.next();
            Mark written = null;
            for (var changes = window.values().iterator(); changes.hasNext(); changes.remove()) {
                NetChange change = changes.next();
                if (items.isFull()) {
                    return Optional.of(Objects.requireNonNull(written));
                }
                if (first != null && Objects.equals(first.rowId(), change.last().rowId())) {
                    change.add(range.requireShown(first));
                    first = firsts.next();
                }
                change.writeTo(items, range.shapes());
                written = change.last().mark();
            }
        }
        return Optional.empty();
    }

    private void addInserts(List<UUID> rowIds, Position until) throws SQLException {
        var lacking =
                rowIds.stream().filter(rowId -> changeOf(rowId).lacksInsert()).toList();
        new RowHistory(connection, range.after(), until)
                .lastOfEach(lacking, Op.INSERT)
                .forEach((rowId, insert) -> {
                    if (insert.isAfter(startOf(rowId))) {
                        changeOf(rowId).insertedAt(insert.version());
                    }
                });
    }

    /** Without images, every update of a key adds to what changed, so all of them are read. They are small. */
    private void addListedColumns(Position until) throws SQLException {
        var rowIds = window.values().stream()
                .filter(change -> !change.hasImages())
                .map(change -> change.last().rowId())
                .filter(Objects::nonNull)
                .toList();
        if (rowIds.isEmpty()) {
            return;
        }
        try (var entries = log.open(
                connection, LogQuery.of(null, range.after(), until).inDatabase().ofRows(rowIds))) {
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                if (range.counts(entry)) {
                    changeOf(Objects.requireNonNull(entry.rowId())).add(entry);
                }
            }
        }
    }

    private NetChange changeOf(UUID rowId) {
        return Objects.requireNonNull(window.get(rowId));
    }

    private Position startOf(UUID rowId) {
        return range.startOf(changeOf(rowId).last().tableId());
    }
}
