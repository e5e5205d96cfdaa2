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
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's entries of a range, without the blocks whose summaries rule a match out. */
final class SummaryScan implements Entries {
    /** A part of the range that has to be read. */
    private record Window(Position near, Position far, boolean summarised) {}

    private final SummaryStore store;
    private final LogStore log;
    private final Connection connection;
    private final int tableId;
    private final boolean descending;
    private final Position end;
    private final Summary.Test test;
    private final Consumer<Entry> unsummarised;
    private final Deque<Window> windows = new ArrayDeque<>();

    /** Up to here, in the scan's direction, the range has been ruled out or made into windows. */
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
        while (entry == null && (!windows.isEmpty() || isBeyond(end, planned))) {
            if (windows.isEmpty()) {
                plan();
            } else {
                current.close();
                current = open(windows.remove());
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
            advance(descending ? summary.until() : summary.after(), false, true);
            advance(descending ? summary.after() : summary.until(), true, test.mayMatch(summary));
        }
        if (summaries.isEmpty()) {
            advance(end, false, true);
        }
    }

    private void advance(Position to, boolean summarised, boolean read) {
        Position far = isBeyond(to, end) ? end : to;
        if (!isBeyond(far, planned)) {
            return;
        }
        if (read) {
            Window last = windows.peekLast();
            boolean adjoins = last != null && last.far().equals(planned) && last.summarised() == summarised;
            windows.add(new Window(adjoins ? windows.removeLast().near() : planned, far, summarised));
        }
        planned = far;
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
