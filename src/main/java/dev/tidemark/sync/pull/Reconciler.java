package dev.tidemark.sync.pull;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.membership.Timeline;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.HeldTables;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.Alteration;
import dev.tidemark.sync.view.TableView;
import dev.tidemark.sync.view.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares the tables that a client holds with those that it should have at the head, and plans clears, reloads
 * and alterations. It looks ahead of the replay, so a client only ever gets rows in a table's present shape.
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
                planAlteration(table.id());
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
        var shape = held.follows(tableId) ? heldShape(tableId) : null;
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
                if (event.op() != Op.DDL && !event.resetsColumns()) {
                    replaced.add(event.tableId());
                }
            });
        }
    }

    private boolean survives(TableView table) {
        if (!replaced.isEmpty() && table.sourceIds().anyMatch(replaced::contains)) {
            return false;
        }
        if (altered.contains(table.id())) {
            var shape = heldShape(table.id());
            if (!shape.name().equals(table.shape().name())
                    || !shape.body().key().equals(table.shape().body().key())) {
                return false;
            }
        }
        return table.memberships()
                .filter(set -> altered.contains(set.tableId()))
                .noneMatch(this::isDisturbed);
    }

    private boolean isDisturbed(Membership set) {
        var present = sources.head().catalog().byId(set.tableId()).orElseThrow().shape();
        return Alteration.disturbs(Projection.of(heldShape(set.tableId()), present), id -> Timeline.reads(set, id));
    }

    /** One that has yet to be sent will cover this migration too. */
    private void planAlteration(int tableId) {
        if (held.follows(tableId)
                && held.shapesToAlter().noneMatch(id -> sources.shape(id).tableId() == tableId)) {
            held.planAlteration(heldShape(tableId));
        }
    }

    /** The table's shape when the client last saw the head. */
    private Shape heldShape(int tableId) {
        var history = sources.shapeHistory(tableId);
        long earlier = history.stream()
                .filter(since -> since.version() <= progress.seen())
                .count();
        return history.get((int) Math.max(0, earlier - 1)).shape();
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
