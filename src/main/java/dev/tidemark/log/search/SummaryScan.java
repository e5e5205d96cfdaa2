package dev.tidemark.log.search;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's entries of a range, without those that summaries rule out. */
final class SummaryScan implements Entries {
    /** A part of the range that has to be read. */
    private sealed interface Part {}

    private record Window(Position near, Position far, boolean summarised) implements Part {}

    private record Picked(List<Position> positions) implements Part {}

    /** With more candidates than this, one pass over a block beats a descent of the index for each. */
    private static final int MAX_PICKED_OF_A_BLOCK = 256;

    /** A page may be full long before the end of a list, and the rest was then sent in vain. */
    private static final int PICKED_PER_QUERY = 2048;

    private final SummaryStore store;
    private final LogStore log;
    private final Connection connection;
    private final int tableId;
    private final boolean descending;
    private final Position end;
    private final Summary.Test test;
    private final Consumer<Entry> unsummarised;
    private final Deque<Part> parts = new ArrayDeque<>();

    /** Up to here, in the scan's direction, the range has been ruled out or made into parts. */
    private Position planned;

    private Entries current = () -> null;

    SummaryScan(
            SummaryStore store,
            LogStore log,
            Connection connection,
            LogQuery range,
            int tableId,
            Summary.Test test,
            Consumer<Entry> unsummarised) {
        this.store = store;
        this.log = log;
        this.connection = connection;
        this.tableId = tableId;
        this.test = test;
        this.unsummarised = unsummarised;
        descending = range.descending();
        planned = descending ? range.until() : range.after();
        end = descending ? range.after() : range.until();
    }

    @Override
    public @Nullable Entry next() throws SQLException {
        Entry entry = current.next();
        while (entry == null && (!parts.isEmpty() || isBeyond(end, planned))) {
            if (parts.isEmpty()) {
                plan();
            } else {
                current.close();
                Part part = parts.remove();
                current = part instanceof Picked picked ? log.at(connection, picked.positions()) : open((Window) part);
                entry = current.next();
            }
        }
        return entry;
    }

    @Override
    public void close() throws SQLException {
        current.close();
    }

    private void plan() throws SQLException {
        var summaries = store.beyond(connection, tableId, planned, descending, test);
        for (Summary summary : summaries) {
            readUpTo(descending ? summary.until() : summary.after(), false);
            Position far = withinRange(descending ? summary.after() : summary.until());
            BitSet candidates = test.candidates(summary);
            if (candidates.cardinality() > MAX_PICKED_OF_A_BLOCK) {
                readUpTo(far, true);
            } else if (isBeyond(far, planned)) {
                pickUpTo(far, summary.positions().at(candidates));
            }
        }
        if (summaries.isEmpty()) {
            readUpTo(end, false);
        }
    }

    private void readUpTo(Position to, boolean summarised) {
        Position far = withinRange(to);
        if (!isBeyond(far, planned)) {
            return;
        }
        Position near = planned;
        if (parts.peekLast() instanceof Window last && last.far().equals(planned) && last.summarised() == summarised) {
            near = last.near();
            parts.removeLast();
        }
        parts.add(new Window(near, far, summarised));
        planned = far;
    }

    private void pickUpTo(Position far, List<Position> candidates) {
        Position after = descending ? far : planned;
        Position until = descending ? planned : far;
        candidates.removeIf(at -> !at.isAfter(after) || at.isAfter(until));
        if (descending) {
            Collections.reverse(candidates);
        }
        if (parts.peekLast() instanceof Picked last && last.positions().size() < PICKED_PER_QUERY) {
            last.positions().addAll(candidates);
        } else if (!candidates.isEmpty()) {
            parts.add(new Picked(candidates));
        }
        planned = far;
    }

    private Position withinRange(Position place) {
        return isBeyond(place, end) ? end : place;
    }

    private boolean isBeyond(Position one, Position other) {
        return descending ? one.isBefore(other) : one.isAfter(other);
    }

    private Entries open(Window window) throws SQLException {
        var entries = log.open(
                connection,
                """
                select %1$s from tidemark.log where table_id = any (array[?]) and %2$s
                 order by table_id %3$s, version %3$s, position %3$s""".formatted(
                                LogStore.COLUMNS,
                                descending
                                        ? LogSql.between(window.far(), window.near())
                                        : LogSql.between(window.near(), window.far()),
                                descending ? "desc" : "asc"),
                tableId);
        return window.summarised() ? entries : SummaryStore.watched(entries, unsummarised);
    }
}
