package dev.tidemark.audit.past;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.read.History;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.log.store.Deletes;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.rows.TypedKeys;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table as of a moment: its live rows, with whatever happened since undone.
 *
 * <p>No transaction spans pages, and rows keep being deleted meanwhile. So each step reads live rows, then takes a fresh
 * head, and first serves the rows beyond the cursor's key that the log shows as deleted. Live rows that the log shows as
 * deleted at some time are skipped. That serves each row once, and reads each stretch of the log once.
 */
@Singleton
public class PastRows {
    /** Bounds a page's work where few of the rows or entries that it passes count. */
    private static final int STEPS_PER_PAGE = 10;

    private static final int LATER_STEP_ROWS = 2000;

    private final Sealer sealer;
    private final LogStore log;
    private final Shapes shapes;
    private final LiveRows liveRows;
    private final GapStore gaps;

    PastRows(Sealer sealer, LogStore log, Shapes shapes, LiveRows liveRows, GapStore gaps) {
        this.sealer = sealer;
        this.log = log;
        this.shapes = shapes;
        this.liveRows = liveRows;
        this.gaps = gaps;
    }

    /**
     * One row, by its key as the caller typed it.
     *
     * @param asked the time that the cursor's moment was found by, if it was
     */
    public RowPage one(
            Head head,
            Caller caller,
            int tableId,
            RowCursor cursor,
            String typedKey,
            @Nullable Instant asked,
            BiPredicate<Shape, PastRow> wanted) {
        var grant = Grant.of(caller, head.catalog());
        var before = log.snapshot(connection -> moment(connection, head, grant, tableId, cursor));
        var liveShape = before.table.shape();
        boolean sameKey = before.shape.body().key().equals(liveShape.body().key())
                && Collections.disjoint(before.projection(liveShape).unknown(), before.shape.keyColumns());
        byte[] key = TypedKey.parse(sameKey ? liveShape : before.shape, typedKey);
        var live = before.isUndoable()
                ? TypedKeys.findAny(liveRows, RowQuery.whole(liveShape), List.of(key))
                : Optional.<LiveRow>empty();
        var rowId = RowId.of(tableId, live.map(LiveRow::key).orElse(key));
        var fresh = sealer.awaitFresh();
        return log.snapshot(connection -> {
            var moment = moment(connection, fresh, grant, tableId, cursor);
            requireSameShape(liveShape, moment);
            var unbroken = moment.isUndoable()
                    ? Unbroken.toPresent(moment)
                    : Unbroken.around(
                            moment,
                            cursor.moment(),
                            asked,
                            gaps.in(connection, fresh).ofWholeTable(tableId, cursor.moment()));
            var page = new RowPage(cursor, 1, Long.MAX_VALUE, wanted);
            page.describe(moment.shape);
            try (var undo = new Undo(connection, log, shapes, moment, unbroken, grant, List.of(rowId))) {
                undo.rowOf(rowId, live.orElse(null)).ifPresent(page::add);
            }
            if (page.rows().isEmpty()) {
                requireNoErasedKey(connection, moment);
            }
            page.finish();
            return page;
        });
    }

    public RowPage page(
            Head head,
            Caller caller,
            int tableId,
            RowCursor cursor,
            int limit,
            long maxBytes,
            BiPredicate<Shape, PastRow> wanted) {
        var grant = Grant.of(caller, head.catalog());
        var page = new RowPage(cursor, limit, maxBytes, wanted);
        var liveShape =
                head.catalog().byId(tableId).orElseThrow(History::diverged).shape();
        boolean caughtUp = step(head, grant, liveShape, page, null);
        int deleted = page.rows().size();
        for (int step = 0;
                step < STEPS_PER_PAGE && !page.isFull() && page.next().isPresent();
                step++) {
            var live = caughtUp
                    ? liveRows.after(
                            RowQuery.whole(liveShape),
                            page.cursor.lastKey(),
                            step == 0 ? page.room() : Math.max(page.room(), LATER_STEP_ROWS),
                            page.bytesLeft())
                    : null;
            caughtUp = step(sealer.awaitFresh(), grant, liveShape, page, live);
        }
        if (deleted > 0) {
            var toPresent = Projection.of(page.shape(), liveShape);
            var keys = page.rows().stream().map(row -> toPresent.key(row.key())).toList();
            page.reorder(log.snapshot(connection -> LiveRows.rank(connection, liveShape, keys, null)));
        }
        return page;
    }

    /** Returns whether the deletes up to the head are served. Only then are the live rows used. */
    private boolean step(Head head, Grant grant, Shape liveShape, RowPage page, LiveRows.@Nullable Page live) {
        return log.snapshot(connection -> {
            var moment = moment(connection, head, grant, liveShape.tableId(), page.cursor);
            moment.requireUndoable();
            requireSameShape(liveShape, moment);
            if (page.cursor.lastKey() != null) {
                moment.requireSameKeyOrderSince(page.cursor.seen().position());
            }
            requireNoErasedKey(connection, moment);
            page.describe(moment.shape);
            var until = moment.liveOnly ? moment.head : addDeleted(connection, moment, grant, page);
            page.cursor = page.cursor.withDeletes(head, until);
            boolean caughtUp = !until.isBefore(moment.head);
            if (caughtUp && live != null) {
                addLive(connection, moment, grant, page, live);
            }
            return caughtUp;
        });
    }

    /** Returns how far the log's deletes are served. */
    private Position addDeleted(Connection connection, Moment moment, Grant grant, RowPage page) throws SQLException {
        var found = moment.deletesSince(connection).firstOfEachRow(page.cursor.deletesUntil());
        var deletes = found.deletes();
        if (!deletes.isEmpty() && page.cursor.lastKey() != null) {
            var keys = new ArrayList<byte[]>();
            for (var delete : deletes) {
                keys.add(moment.presentKey(shapes.byId(connection, delete.shapeId()), delete.key()));
            }
            deletes = LiveRows.rank(connection, moment.table.shape(), keys, page.cursor.lastKey()).stream()
                    .sorted()
                    .map(found.deletes()::get)
                    .toList();
        }
        if (deletes.isEmpty()) {
            return found.until();
        }
        var served = page.cursor.deletesUntil();
        var rowIds = deletes.stream().map(Deletes.Delete::rowId).toList();
        try (var undo = new Undo(connection, log, shapes, moment, Unbroken.toPresent(moment), grant, rowIds)) {
            for (var delete : deletes) {
                if (page.isFull()) {
                    return served;
                }
                undo.rowOf(delete.rowId(), null).ifPresent(page::add);
                served = delete.at();
            }
        }
        return found.until();
    }

    private void addLive(Connection connection, Moment moment, Grant grant, RowPage page, LiveRows.Page live)
            throws SQLException {
        var rowIds = live.rows().stream()
                .map(row -> RowId.of(moment.table.id(), row.key()))
                .toList();
        var deleted = new RowHistory(connection, moment.at, moment.head)
                .lastOfEach(moment.maybeChangedSince(connection, rowIds), Op.DELETE);
        try (var undo = new Undo(connection, log, shapes, moment, Unbroken.toPresent(moment), grant, rowIds)) {
            for (int i = 0; i < rowIds.size(); i++) {
                if (page.isFull()) {
                    return;
                }
                var row = live.rows().get(i);
                if (deleted.containsKey(rowIds.get(i))) {
                    undo.skip(rowIds.get(i));
                } else {
                    undo.rowOf(rowIds.get(i), row).ifPresent(page::add);
                }
                page.cursor = page.cursor.withKey(row.key());
            }
        }
        if (!live.more()) {
            page.finish();
        }
    }

    private Moment moment(Connection connection, Head head, Grant grant, int tableId, RowCursor cursor)
            throws SQLException {
        var moment = new Moment(connection, log, shapes, head, tableId, cursor);
        if (!grant.covers(moment.shape)) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN,
                    "At that moment the table was in a schema that this key may not read.",
                    "Ask for a later moment.");
        }
        if (moment.shape.keyColumns().isEmpty()) {
            moment.table.requireKey();
            moment.requireUndoable();
        }
        return moment;
    }

    private static void requireNoErasedKey(Connection connection, Moment moment) throws SQLException {
        if (moment.deletesSince(connection).includeRowWithErasedKey()) {
            throw Moment.incomplete("The key of a row that existed at that moment has been erased.");
        }
    }

    private static void requireSameShape(Shape read, Moment moment) {
        if (moment.table.shape().id() != read.id()) {
            throw new TableChangedException(read.name());
        }
    }
}
