package dev.tidemark.tail;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Whole commits that come just before a tail, in log order, and the end of the commit before them. */
record EarlierEntries(Mark base, List<Entry> entries) {
    private static final int LEAST_FETCHED = 64;

    /**
     * Goes back to the version, as far as there is room. It also tries to double the tail, or clients that are each a
     * little further behind would each cost a query and a copy.
     */
    static EarlierEntries read(LogStore log, Connection connection, Tail tail, long version, long room)
            throws SQLException {
        var horizon = History.of(connection, tail.head()).horizon(null).endOfVersion();
        var query =
                LogQuery.of(null, horizon.position(), tail.base().position()).inDatabase();
        var newestFirst = new ArrayList<Entry>();
        var base = tail.base();
        int whole = 0;
        long bytes = 0;
        try (var entries = log.open(connection, query.newestFirst().expecting(Math.max(LEAST_FETCHED, tail.size())))) {
            for (var entry = entries.next(); entry != null; entry = entries.next()) {
                if (entry.version() < base.version()) {
                    base = entry.mark().endOfVersion();
                    whole = newestFirst.size();
                }
                bytes += entry.size();
                if (bytes > room || (base.version() <= version && newestFirst.size() >= tail.size())) {
                    return of(base, newestFirst.subList(0, whole));
                }
                newestFirst.add(entry);
            }
        }
        return of(horizon.min(base), newestFirst);
    }

    private static EarlierEntries of(Mark base, List<Entry> newestFirst) {
        Collections.reverse(newestFirst);
        return new EarlierEntries(base, newestFirst);
    }
}
