package dev.tidemark.audit.past;

import dev.tidemark.catalog.CaptureMode;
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
import dev.tidemark.log.store.Deletes;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.RowHistory;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One table at one moment, as one snapshot of the log tells it. Refuses whatever the log cannot answer exactly. */
final class Moment {
    private static final Set<String> ENDINGS =
            Set.of(ResetReason.TRACKING_STOPPED.label(), ResetReason.TABLE_DROPPED.label());

    final Table table;
    final Shape shape;
    final Position at;
    final Position head;

    /** Entries up to here say nothing about the rows of the moment: they are purged, or precede a truncate or reset. */
    final Position floor;

    /** The first truncate or reset after the moment. */
    final @Nullable Entry nextBreak;

    /** Whether the log has no values to undo with, and the caller asked only for the present. */
    final boolean liveOnly;

    private final Map<Integer, Optional<Projection>> projections = new HashMap<>();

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
            throw History.incomplete(horizon);
        }
        if (at.version() < table.startedVersion()) {
            throw incomplete("Tracking of " + table.name() + " began later.");
        }
        shape = shapes.history(connection, tableId).stream()
                .filter(since -> !new Position(since.version(), since.position()).isAfter(at))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> incomplete("Tracking of " + table.name() + " began later."))
                .shape();
        var purged = Position.endOf(horizon.version());
        var lastBreak =
                firstBreak(connection, log, LogQuery.of(tableIds, purged, at).newestFirst());
        nextBreak = firstBreak(connection, log, LogQuery.of(tableIds, at.max(purged), head));
        floor = lastBreak == null ? purged : lastBreak.at();
        boolean capturing = (nextBreak != null || table.status() == TableStatus.CAPTURING)
                && (lastBreak == null || !stopsCapture(lastBreak));
        liveOnly = cursor.current() && (!capturing || shape.capture() == CaptureMode.KEYS);
        if (!capturing && !liveOnly) {
            throw incomplete("Changes to " + table.name() + " were not being captured at that moment.");
        }
    }

    static ApiException incomplete(String why) {
        return new ApiException(
                ErrorCode.HISTORY_INCOMPLETE,
                why,
                "Ask for a later moment, or read a row's entries with GET /v1/changes?key=.");
    }

    /** Whether the log is whole from the moment up to the next break. Most resets come after the hole that they report. */
    boolean isWholeUntilBreak() {
        return nextBreak == null
                || nextBreak.op() == Op.TRUNCATE
                || ENDINGS.contains(Objects.toString(nextBreak.reason()));
    }

    /** Requires that the present rows and the log together give the rows of the moment. */
    void requireUndoable() {
        if (nextBreak != null) {
            throw incomplete("The rows of " + table.name() + " changed at version " + nextBreak.version()
                    + " in a way that the log does not list ("
                    + Objects.requireNonNullElse(
                            nextBreak.reason(), nextBreak.op().label()) + ").");
        }
    }

    List<UUID> maybeChangedSince(Connection connection, List<UUID> rowIds) throws SQLException {
        return liveOnly ? List.of() : new RowHistory(connection, at, head).maybeChanged(table.id(), rowIds);
    }

    Deletes deletesSince(Connection connection) {
        return new Deletes(connection, table.id(), at, head);
    }

    Optional<Projection> findProjection(Shape from) {
        return projections.computeIfAbsent(from.id(), id -> Projection.of(from, shape));
    }

    Projection projection(Shape from) {
        return findProjection(from)
                .orElseThrow(
                        () -> incomplete("A column that " + shape.name() + " had at that moment has been dropped."));
    }

    private static boolean stopsCapture(Entry entry) {
        var reason = Objects.toString(entry.reason());
        return ENDINGS.contains(reason) || reason.equals(ResetReason.CAPTURE_INTERRUPTED.label());
    }

    private static @Nullable Entry firstBreak(Connection connection, LogStore log, LogQuery query) throws SQLException {
        try (var events = log.open(connection, query.events().expecting(8))) {
            var event = events.next();
            while (event != null && event.op() == Op.DDL) {
                event = events.next();
            }
            return event;
        }
    }
}
