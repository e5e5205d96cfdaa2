package dev.tidemark.audit.past;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.read.History;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.log.shape.Projections;
import dev.tidemark.log.store.Deletes;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One table at one moment, as one snapshot of the log tells it. Refuses whatever the log cannot answer exactly. */
final class Moment {
    private static final Set<String> ENDINGS =
            Set.of(ResetReason.TRACKING_STOPPED.label(), ResetReason.TABLE_DROPPED.label());

    private static final Set<String> NUMBERS = Set.of("int4", "int8", "numeric");
    private static final int EVENTS_PER_FETCH = 64;

    final Table table;
    final Shape shape;
    final Position at;
    final Position head;

    /** Entries up to here say nothing about the rows of the moment: they are purged, or precede a truncate or reset. */
    final Position floor;

    /** The first truncate, or reset of the whole table, after the moment. */
    final @Nullable Entry nextBreak;

    /** Whether the log has no values to undo with, and the caller asked only for the present. */
    final boolean liveOnly;

    /** Whether the table's changes were being captured at the moment. */
    final boolean capturing;

    private final List<Shapes.Since> shapeHistory;
    private final Projections projections = new Projections();

    Moment(Connection connection, LogStore log, Shapes shapes, Head sealed, int tableId, RowCursor cursor)
            throws SQLException {
        var history = History.of(connection, sealed);
        history.requireKnown(cursor.moment());
        history.requireKnown(cursor.seen());
        table = sealed.catalog().byId(tableId).orElseThrow(History::diverged);
        at = cursor.moment().position();
        head = Position.endOf(sealed.version());
        var tableIds = List.of(tableId);
        var horizon = history.horizon(tableIds);
        if (horizon.position().isAfter(at)) {
            throw history.beforeHorizon(tableIds, ErrorCode.HISTORY_INCOMPLETE);
        }
        if (at.version() < table.startedVersion()) {
            throw incomplete("Tracking of " + table.name() + " began later.");
        }
        shapeHistory = shapes.history(connection, tableId);
        shape = shapeHistory.stream()
                .filter(since -> !new Position(since.version(), since.position()).isAfter(at))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> incomplete("Tracking of " + table.name() + " began later."))
                .shape();
        var purged = Position.endOf(horizon.version());
        var lastBreak =
                firstBreak(connection, log, LogQuery.of(tableIds, purged, at).newestFirst());
        nextBreak = firstBreak(connection, log, LogQuery.of(tableIds, at.max(purged), head));
        floor = lastBreak == null ? purged : lastBreak.at();
        capturing = (nextBreak != null || table.status() == TableStatus.CAPTURING)
                && (lastBreak == null || !stopsCapture(lastBreak));
        liveOnly = cursor.current() && (!capturing || shape.capture() == CaptureMode.KEYS);
    }

    static ApiException incomplete(String why) {
        return new ApiException(
                ErrorCode.HISTORY_INCOMPLETE,
                why,
                "Ask for a later moment, or read a row's entries with GET /v1/changes?key=.");
    }

    /** Whether the present rows and the log together give the rows of the moment. */
    boolean isUndoable() {
        return nextBreak == null && (capturing || liveOnly);
    }

    void requireUndoable() {
        if (!isUndoable()) {
            throw notUndoable();
        }
    }

    ApiException notUndoable() {
        if (nextBreak == null || !capturing) {
            return incomplete("Changes to " + table.name() + " were not being captured at that moment.");
        }
        return incomplete("The rows of " + table.name() + " changed at version " + nextBreak.version()
                + " in a way that the log does not list ("
                + Objects.requireNonNullElse(nextBreak.reason(), nextBreak.op().label()) + ").");
    }

    /** A cursor holds a place in the order of the keys. A cast keeps that order only from one number to another. */
    void requireSameKeyOrderSince(Position seen) {
        Shape older = shape;
        for (Shapes.Since since : shapeHistory) {
            if (new Position(since.version(), since.position()).isAfter(seen) && !sortsAlike(older, since.shape())) {
                throw new ApiException(
                        ErrorCode.HISTORY_INCOMPLETE,
                        "The key of " + table.name() + " has changed its type since the previous page.",
                        "Start again without the cursor.");
            }
            older = since.shape();
        }
    }

    List<UUID> maybeChangedSince(Connection connection, List<UUID> rowIds) throws SQLException {
        return liveOnly ? List.of() : new RowHistory(connection, at, head).maybeChanged(table.id(), rowIds);
    }

    Deletes deletesSince(Connection connection) {
        return new Deletes(connection, table.id(), at, head);
    }

    Projection projection(Shape from) {
        return projections.between(from, shape);
    }

    /** For comparing a logged key with the live table's. */
    byte[] presentKey(Shape loggedAs, byte[] key) {
        return projections.between(loggedAs, table.shape()).key(key);
    }

    static boolean endsTracking(Entry reset) {
        return ENDINGS.contains(Objects.toString(reset.reason()));
    }

    private static boolean stopsCapture(Entry entry) {
        return endsTracking(entry) || ResetReason.CAPTURE_INTERRUPTED.label().equals(entry.reason());
    }

    private static boolean sortsAlike(Shape older, Shape newer) {
        return newer.keyColumns().stream()
                .allMatch(now -> older.columnById(now.id())
                        .filter(was -> was.type().equals(now.type()) || (isNumber(was) && isNumber(now)))
                        .isPresent());
    }

    private static boolean isNumber(Column column) {
        return NUMBERS.contains(column.form().path("kind").asText());
    }

    private static @Nullable Entry firstBreak(Connection connection, LogStore log, LogQuery query) throws SQLException {
        try (var events = log.open(connection, query.events().expecting(EVENTS_PER_FETCH))) {
            var event = events.next();
            while (event != null && (event.op() == Op.DDL || event.resetsColumns())) {
                event = events.next();
            }
            return event;
        }
    }
}
