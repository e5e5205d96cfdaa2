package dev.tidemark.sync.pull;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.HeldTables;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares the tables that a client holds with those that it should have at the head, and plans clears and reloads.
 *
 * <p>It looks ahead of the replay, which therefore only meets entries that fit a table's present name and columns.
 */
final class Reconciler {
    private final Progress progress;
    private final HeldTables held;
    private final View view;
    private final Sources sources;
    private final Set<Integer> altered = new HashSet<>();
    private final Set<Integer> replaced = new HashSet<>();

    Reconciler(Progress progress, View view, Sources sources) {
        this.progress = progress;
        held = progress.tables();
        this.view = view;
        this.sources = sources;
    }

    /** Returns the ids of the tables that had a truncate, a reset or any DDL since the client last saw the head. */
    Set<Integer> run() {
        var kept =
                view.tables().values().stream().filter(held::holdsUnderSameRule).toList();
        readEvents(kept);
        held.ids().without(view.ids()).stream().forEach(tableId -> forget((int) tableId));
        for (var table : view.tables().values()) {
            if (!held.holdsUnderSameRule(table) || !survives(table)) {
                reload(table);
            } else if (altered.contains(table.id())) {
                // A new index or collation may have put the keys in another order.
                progress.moveCursor(cursor -> cursor.restarting(table.id()));
            }
        }
        held.become(view);
        progress.see(sources.head().version());
        requireUnexpired(kept);
        return altered;
    }

    /** Tells the client to empty the table, and loads it once the replay has passed everything known now. */
    void reload(TableView table) {
        var cleared = forget(table.id());
        if (!held.ids().contains(table.id())
                || (cleared != null && !cleared.name().equals(table.shape().name()))) {
            held.planClear(table.shape());
        }
        held.planLoad(table.id(), sources.head().version());
    }

    /** Returns the shape under which the client had rows of the table, if it had any. */
    private @Nullable Shape forget(int tableId) {
        var shape = held.follows(tableId) ? shapesSinceSeen(tableId).get(0) : null;
        if (shape != null) {
            held.planClear(shape);
        }
        progress.moveCursor(cursor -> cursor.without(tableId));
        return shape;
    }

    private void readEvents(List<TableView> kept) {
        if (progress.seen() < sources.head().version()) {
            var tableIds =
                    kept.stream().flatMap(TableView::sourceIds).distinct().toList();
            sources.events(tableIds, Position.endOf(progress.seen()), event -> {
                altered.add(event.tableId());
                if (event.op() != Op.DDL) {
                    replaced.add(event.tableId());
                }
                return true;
            });
        }
    }

    private boolean survives(TableView table) {
        if (!replaced.isEmpty() && table.sourceIds().anyMatch(replaced::contains)) {
            return false;
        }
        var shapes = altered.contains(table.id()) ? shapesSinceSeen(table.id()) : List.<Shape>of();
        for (int i = 1; i < shapes.size(); i++) {
            if (!table.survives(shapes.get(i - 1), shapes.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** The shape under which the client holds the table, then each later one up to the head. */
    private List<Shape> shapesSinceSeen(int tableId) {
        var history = sources.shapeHistory(tableId);
        long earlier = history.stream()
                .filter(since -> since.version() <= progress.seen())
                .count();
        return history.stream()
                .skip(Math.max(0, earlier - 1))
                .filter(since -> since.version() <= sources.head().version())
                .map(Shapes.Since::shape)
                .toList();
    }

    /** Reads from the database check again in their snapshot. This check is for reads from memory. */
    private void requireUnexpired(List<TableView> kept) {
        for (var table : kept) {
            if (held.follows(table.id())
                    && table.table().horizon().version() > progress.position().version()) {
                throw Sources.expired();
            }
        }
    }
}
