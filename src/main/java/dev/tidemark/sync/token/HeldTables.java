package dev.tidemark.sync.token;

import dev.tidemark.catalog.Shape;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import java.util.Map;
import java.util.stream.IntStream;

/** The tables that a client has or is due to get, and what it must still be told about them. */
public final class HeldTables {
    NumberSet ids = NumberSet.NONE;

    /** For each table that has a rule, the fingerprint of that rule with the user's claims. */
    Map<Integer, Long> fingerprints = Map.of();

    /** The ids of shapes, since a clear names a table as the client knows it. */
    NumberSet toClear = NumberSet.NONE;

    /** The ids of shapes in which the client holds rows of a table that has been migrated since. */
    NumberSet toAlter = NumberSet.NONE;

    NumberSet toLoad = NumberSet.NONE;

    /** The load waits for a pass to reach this version, so that no replay meets the entries that called for it. */
    long loadAt;

    public NumberSet ids() {
        return ids;
    }

    /** Whether the client holds rows of this table that entries apply to. */
    public boolean follows(int tableId) {
        return ids.contains(tableId) && !toLoad.contains(tableId);
    }

    public boolean holdsUnderSameRule(TableView table) {
        return ids.contains(table.id())
                && fingerprints.getOrDefault(table.id(), TableView.NO_RULE) == table.fingerprint();
    }

    public boolean areThoseOf(View view) {
        return ids.equals(view.ids()) && fingerprints.equals(view.fingerprints());
    }

    public void become(View view) {
        ids = view.ids();
        fingerprints = view.fingerprints();
        toLoad = toLoad.and(ids);
    }

    public boolean awaitLoad() {
        return !toLoad.isEmpty();
    }

    public void planLoad(int tableId, long head) {
        toLoad = toLoad.or(NumberSet.of(tableId));
        loadAt = head;
    }

    public void planClear(Shape shape) {
        toClear = toClear.or(NumberSet.of(shape.id()));
    }

    public void planAlteration(Shape held) {
        toAlter = toAlter.or(NumberSet.of(held.id()));
    }

    public IntStream shapesToAlter() {
        return toAlter.stream().mapToInt(Math::toIntExact);
    }

    public void altered(Shape held) {
        toAlter = toAlter.without(NumberSet.of(held.id()));
    }

    public boolean awaitClear() {
        return !toClear.isEmpty();
    }

    /** Returns the id of a shape. */
    public int takeClear() {
        long shapeId = toClear.first();
        toClear = toClear.without(NumberSet.of(shapeId));
        return (int) shapeId;
    }
}
