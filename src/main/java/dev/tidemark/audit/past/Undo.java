package dev.tidemark.audit.past;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import dev.tidemark.log.store.RowHistory.LastChange;
import dev.tidemark.rows.LiveRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Works out rows as of a moment, in one snapshot. A row's next entry has what the row was until then, and its
 * previous entry what it was from then on.
 */
final class Undo implements AutoCloseable {
    private final Moment moment;
    private final Unbroken unbroken;
    private final Grant grant;
    private final Connection connection;
    private final Shapes shapes;
    private final Map<UUID, LastChange> lastChanges;
    private final InOrder later;

    /** The last entries themselves, but only where the answer may need more than their summary. */
    private final InOrder earlier;

    /** Takes the rows that will be asked for, in that order. */
    Undo(
            Connection connection,
            LogStore log,
            Shapes shapes,
            Moment moment,
            Unbroken unbroken,
            Grant grant,
            List<UUID> rowIds)
            throws SQLException {
        this.connection = connection;
        this.shapes = shapes;
        this.moment = moment;
        this.unbroken = unbroken;
        this.grant = grant;
        lastChanges = new RowHistory(connection, unbroken.previousAfter(), moment.at).lastChanges(rowIds);
        boolean mayBeLost = !unbroken.toPresent()
                || !moment.projection(moment.table.shape()).unknown().isEmpty();
        earlier = new InOrder(log.at(
                connection,
                rowIds.stream()
                        .map(lastChanges::get)
                        .filter(last -> last != null && (mayBeLost || last.hasLargeContext()))
                        .map(LastChange::at)
                        .toList()));
        var changed = moment.maybeChangedSince(connection, rowIds);
        later = new InOrder(log.firstOfEach(
                connection, changed, Collections.nCopies(changed.size(), moment.at), unbroken.nextUntil()));
    }

    /**
     * The row at the moment, or empty if it did not exist.
     *
     * @param live the row as it was read before the head, if it was there
     */
    Optional<PastRow> rowOf(UUID rowId, @Nullable LiveRow live) throws SQLException {
        var next = later.take(rowId);
        var last = earlier.take(rowId);
        if (last != null && !grant.covers(last.shape())) {
            last = null;
        }
        boolean reachesLater = next != null || unbroken.toPresent();
        if (!reachesLater && last == null) {
            throw moment.notUndoable();
        }
        boolean existed = next != null
                ? next.op() != Op.INSERT
                : reachesLater ? live != null : last != null && last.op() != Op.DELETE;
        if (!existed) {
            return Optional.empty();
        }
        RowState state = last == null || moment.liveOnly ? null : stateIn(last, last.after());
        if (reachesLater && (state == null || !state.unknown().isEmpty())) {
            RowState undone = next != null ? stateIn(next, next.before()) : stateOf(Objects.requireNonNull(live));
            state = undone == null ? state : state == null ? undone : undone.completedBy(state, moment.shape);
        }
        if (state == null) {
            throw Moment.incomplete(
                    "A row has changed since, and " + moment.shape.name() + " is tracked with \"capture\": \"keys\".");
        }
        return Optional.of(describe(state, rowId, last));
    }

    void skip(UUID rowId) throws SQLException {
        later.take(rowId);
        earlier.take(rowId);
    }

    @Override
    public void close() throws SQLException {
        later.entries.close();
        earlier.entries.close();
    }

    /** Null for an entry without values. */
    private @Nullable RowState stateIn(Entry entry, byte @Nullable [] image) {
        return image == null
                ? null
                : RowState.of(
                        moment.projection(entry.shape()),
                        Objects.requireNonNull(entry.key()),
                        image,
                        entry.erasedColumnIds());
    }

    private RowState stateOf(LiveRow live) {
        return RowState.of(moment.projection(moment.table.shape()), live.key(), live.row(), List.of());
    }

    private PastRow describe(RowState state, UUID rowId, @Nullable Entry lastEntry) throws SQLException {
        var unknown = state.unknown().isEmpty()
                ? List.<String>of()
                : state.unknown().stream().map(Column::name).toList();
        var last = lastChanges.get(rowId);
        if (last == null || !grant.covers(shapes.byId(connection, last.shapeId()))) {
            return new PastRow(state.key(), state.row(), state.erased(), unknown, null, null, null);
        }
        byte[] context = lastEntry == null ? last.context() : lastEntry.context();
        return new PastRow(
                state.key(), state.row(), state.erased(), unknown, last.at().version(), last.createdVersion(), context);
    }

    /** Entries that come in the order of the rows, of which some have none. */
    private static final class InOrder {
        private final Entries entries;
        private @Nullable Entry waiting;

        InOrder(Entries entries) throws SQLException {
            this.entries = entries;
            waiting = entries.next();
        }

        @Nullable
        Entry take(UUID rowId) throws SQLException {
            var entry = waiting;
            if (entry == null || !rowId.equals(entry.rowId())) {
                return null;
            }
            waiting = entries.next();
            return entry;
        }
    }
}
