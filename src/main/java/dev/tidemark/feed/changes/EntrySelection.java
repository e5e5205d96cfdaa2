package dev.tidemark.feed.changes;

import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.FilterParameters;
import dev.tidemark.feed.search.Search;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.token.Coverage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that a request asks of an entry, as of one page's snapshot, and the shortest way to those that may match. */
final class EntrySelection implements Predicate<Entry> {
    private final FilterParameters parameters;
    private final Coverage coverage;
    private final EntryFilter filter;
    private final @Nullable Search search;
    private final @Nullable RowSet rows;
    private final Changes.Sources sources;

    EntrySelection(
            Changes.Sources sources, Connection connection, ChangeQuery query, Coverage coverage, @Nullable RowSet rows)
            throws SQLException {
        this.sources = sources;
        this.coverage = coverage;
        this.rows = rows;
        parameters = rows == null ? query.filters() : query.filters().withoutKey();
        String column = parameters.column();
        filter = new EntryFilter(
                parameters,
                coverage,
                column == null ? null : ColumnFilter.of(column, coverage, sources.shapes(), connection));
        search = query.searches() ? sources.searches().read(connection, query.search(), coverage) : null;
    }

    @Override
    public boolean test(Entry entry) {
        return filter.test(entry) && (rows == null || rows.test(entry)) && (search == null || search.test(entry));
    }

    Entries open(Connection connection, LogQuery range) throws SQLException {
        if (rows != null) {
            return rows.open(sources.log(), connection, range);
        }
        return search != null && usesSummaries()
                ? sources.searches().open(connection, search, coverage, range)
                : filter.open(sources.log(), connection, range);
    }

    Entry shown(Entry entry) {
        Entry ofRows = rows == null ? entry : rows.shown(entry);
        return search == null ? ofRows : search.shown(ofRows);
    }

    /** A row, an actor and the entries that change no row have an index, which is the shorter way. */
    private boolean usesSummaries() {
        return search != null
                && search.narrows()
                && parameters.key() == null
                && parameters.actor() == null
                && (parameters.op().isEmpty() || parameters.op().stream().anyMatch(Op::changesOneRow));
    }
}
