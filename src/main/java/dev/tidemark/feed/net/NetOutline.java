package dev.tidemark.feed.net;

import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Where each key of a range has its first and last entry, from one pass that reads no row values. With it, a page loads
 * only the entries that it shows. It gives the same pages as {@link NetChangeScan}, so either can go on from the other.
 * All pages over 1,000,000 entries of 250,000 rows take 1.1 s with it and 3.5 s without. One SQL query takes 1.4 s.
 */
final class NetOutline {
    private static final int BATCH_KEYS = 2000;
    private static final Comparator<Key> BY_LAST =
            Comparator.<Key>comparingLong(key -> key.lastVersion).thenComparingInt(key -> key.lastPosition);

    /** Plain numbers, since there are many. */
    private static final class Key {
        final long firstVersion;
        final int firstPosition;
        final boolean beganWithInsert;
        long lastVersion;
        int lastPosition;
        long createdVersion;

        Key(Position first, boolean beganWithInsert) {
            firstVersion = first.version();
            firstPosition = first.position();
            lastVersion = firstVersion;
            lastPosition = firstPosition;
            this.beganWithInsert = beganWithInsert;
        }

        Position first() {
            return new Position(firstVersion, firstPosition);
        }

        Position last() {
            return new Position(lastVersion, lastPosition);
        }

        boolean needsFirst() {
            return !beganWithInsert && !first().equals(last());
        }
    }

    /** In the order of their last entries. */
    private final List<Key> keys;

    private NetOutline(List<Key> keys) {
        this.keys = keys;
    }

    /** Empty if the range is too large, has a table without images, or has an entry that cannot be used. */
    static Optional<NetOutline> of(LogStore log, Connection connection, NetRange range, int maxEntries, int maxKeys)
            throws SQLException {
        var byRow = new HashMap<UUID, Key>();
        var keys = new ArrayList<Key>();
        try {
            if (!log.skim(
                    connection,
                    range.entriesAfter(range.after()),
                    maxEntries,
                    entry -> !range.counts(entry) || (take(entry, byRow, keys) && keys.size() <= maxKeys))) {
                return Optional.empty();
            }
        } catch (ApiException unusable) {
            // The scan has the whole entry, and so can say what is wrong with it.
            return Optional.empty();
        }
        keys.sort(BY_LAST);
        return Optional.of(new NetOutline(keys));
    }

    int size() {
        return keys.size();
    }

    /** Fills one page. Returns where it stopped, or empty at the end of the range. */
    Optional<Mark> fill(LogStore log, Connection connection, NetRange range, Mark start, Items items)
            throws SQLException {
        Mark reached = start;
        long readBytes = 0;
        int next = Math.abs(Collections.binarySearch(keys, new Key(start.position(), false), BY_LAST) + 1);
        for (; next < keys.size(); next += BATCH_KEYS) {
            var batch = keys.subList(next, Math.min(keys.size(), next + BATCH_KEYS));
            try (var lasts = log.at(connection, batch.stream().map(Key::last).toList());
                    var firsts = log.at(
                            connection,
                            batch.stream()
                                    .filter(Key::needsFirst)
                                    .map(Key::first)
                                    .toList())) {
                for (Key key : batch) {
                    if (items.isFull() || readBytes > NetChangeScan.MAX_SCANNED_BYTES) {
                        return Optional.of(reached);
                    }
                    var change = new NetChange(expect(lasts, key.last(), range));
                    if (key.needsFirst()) {
                        change.add(expect(firsts, key.first(), range));
                    } else if (key.beganWithInsert) {
                        change.beganWithInsert(key.first());
                    }
                    change.insertedAt(key.createdVersion);
                    change.writeTo(items, range.shapes());
                    readBytes += change.size();
                    reached = change.last().mark();
                }
            }
        }
        return Optional.empty();
    }

    private static boolean take(Entry entry, Map<UUID, Key> byRow, List<Key> keys) {
        UUID rowId = NetRange.keyOf(entry);
        Key key = byRow.get(rowId);
        if (key == null) {
            key = new Key(entry.at(), entry.op() == Op.INSERT);
            byRow.put(rowId, key);
            keys.add(key);
        }
        key.lastVersion = entry.version();
        key.lastPosition = entry.position();
        if (entry.op() == Op.INSERT) {
            key.createdVersion = entry.version();
        }
        return NetChange.hasImages(entry.shape());
    }

    private static Entry expect(Entries entries, Position at, NetRange range) throws SQLException {
        Entry entry = entries.next();
        if (entry == null || !entry.at().equals(at) || !range.counts(entry)) {
            throw new IllegalStateException("The log has lost its entry at " + at + ".");
        }
        return entry;
    }
}
