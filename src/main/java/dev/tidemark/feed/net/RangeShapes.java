package dev.tidemark.feed.net;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.log.shape.Projections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Brings the rows of a range to the columns that their table has at its end, so that its two ends can be compared. */
final class RangeShapes {
    private final Map<Integer, Shape> lastShapes = new HashMap<>();
    private final Map<Integer, Set<Integer>> resetColumnIds = new HashMap<>();
    private final Projections projections = new Projections();
    private final Map<Projection, Projection> ofOldRows = new HashMap<>();

    /** Takes the range's events, oldest first. */
    void take(Entry event) {
        lastShapes.put(event.tableId(), event.shape());
        resetColumnIds.computeIfAbsent(event.tableId(), id -> new HashSet<>()).addAll(event.resetColumnIds());
    }

    /** The shape of an item that ends with this entry. */
    Shape endOf(Entry last) {
        Shape end = lastShapes.getOrDefault(last.tableId(), last.shape());
        boolean sameKey = end.body().key().equals(last.shape().body().key());
        return end.id() > last.shape().id() && sameKey ? end : last.shape();
    }

    Projection ofNewRow(Entry last) {
        return projections.between(last.shape(), endOf(last));
    }

    /** An entry's old row is the row at the range's start, but for columns that were rewritten before that entry. */
    Projection ofOldRow(Entry first, Entry last) {
        return ofOldRows.computeIfAbsent(
                projections.between(first.shape(), endOf(last)),
                whole -> whole.doubting(resetColumnIds.getOrDefault(first.tableId(), Set.of())));
    }

    /** Whether the stored rows are the item's as they are. Nearly all are, and are copied without being parsed. */
    boolean leavesAlone(Entry first, Entry last) {
        return first.shape().id() == endOf(last).id()
                && resetColumnIds.getOrDefault(first.tableId(), Set.of()).isEmpty();
    }
}
