package dev.tidemark.audit.past;

import dev.tidemark.auth.Caller;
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

/** Works out rows as of a moment, in one snapshot. A row's first later entry has what the row was until then. */
final class Undo implements AutoCloseable {
    private final Moment moment;
    private final Caller caller;
    private final Connection connection;
    private final Shapes shapes;
    private final Map<UUID, LastChange> lastChanges;
    private final InOrder later;

    /** The last entries themselves, but only where the answer may need more than their summary. */
    private final InOrder earlier;

    /** Takes the rows that will be asked for, in that order. */
    Undo(Connection connection, LogStore log, Shapes shapes, Moment moment, Caller caller, List<UUID> rowIds)
            throws SQLException {
        this.connection = connection;
        this.shapes = shapes;
        this.moment = moment;
        this.caller = caller;
        lastChanges = new RowHistory(connection, moment.floor, moment.at).lastChanges(rowIds);
        boolean mayBeLost = moment.nextBreak != null
                || moment.shape.id() != moment.table.shape().id();
        earlier = new InOrder(log.at(
                connection,
                rowIds.stream()
                        .map(lastChanges::get)
                        .filter(last -> last != null && (mayBeLost || last.hasLargeContext()))
                        .map(LastChange::at)
                        .toList()));
        var changed = moment.maybeChangedSince(connection, rowIds);
        var until = moment.nextBreak == null ? moment.head : moment.nextBreak.at();
        later = new InOrder(
                log.firstOfEach(connection, changed, Collections.nCopies(changed.size(), moment.at), until));
    }

    /**
     * The row at the moment, or empty if it did not exist.
     *
     * @param live the row as it was read before the head, if it was there
     */
    Optional<PastRow> rowOf(UUID rowId, @Nullable LiveRow live) throws SQLException {
        var next = later.take(rowId);
        var last = earlier.take(rowId);
        if (next != null && next.op() == Op.INSERT) {
            return Optional.empty();
        }
        var source = next == null ? moment.table.shape() : next.shape();
        boolean lost = (next == null && moment.nextBreak != null)
                || moment.findProjection(source).isEmpty();
        if (lost && last != null) {
            return last.op() == Op.DELETE ? Optional.empty() : Optional.of(fromEntry(last, last.after(), rowId, last));
        }
        if (next != null) {
            return Optional.of(fromEntry(next, next.before(), rowId, last));
        }
        moment.requireUndoable();
        if (live == null) {
            return Optional.empty();
        }
        var projection = moment.projection(source);
        return Optional.of(describe(projection.key(live.key()), projection.row(live.row()), List.of(), rowId, last));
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

    private PastRow fromEntry(Entry entry, byte @Nullable [] image, UUID rowId, @Nullable Entry last)
            throws SQLException {
        if (image == null) {
            throw Moment.incomplete(
                    "A row has changed since, and " + moment.shape.name() + " is tracked with \"capture\": \"keys\".");
        }
        var projection = moment.projection(entry.shape());
        return describe(
                projection.key(Objects.requireNonNull(entry.key())),
                projection.row(image),
                projection.erasedColumns(entry.erased()),
                rowId,
                last);
    }

    private PastRow describe(byte[] key, byte[] row, List<String> erased, UUID rowId, @Nullable Entry lastEntry)
            throws SQLException {
        var last = lastChanges.get(rowId);
        if (last == null
                || !caller.mayRead(shapes.byId(connection, last.shapeId()).name())) {
            return new PastRow(key, row, erased, null, null, null);
        }
        byte[] context = lastEntry == null ? last.context() : lastEntry.context();
        return new PastRow(key, row, erased, last.at().version(), last.createdVersion(), context);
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
