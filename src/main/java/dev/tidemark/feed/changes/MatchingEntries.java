package dev.tidemark.feed.changes;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.FilterParameters;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.feed.search.SearchTurns;
import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Entry;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The filters of /v1/changes, for a reader that goes through the log by itself. */
@Singleton
public class MatchingEntries {
    private final Changes.Sources sources;

    MatchingEntries(
            LogStore log,
            Shapes shapes,
            GapStore gaps,
            Searches searches,
            SearchTurns turns,
            RelatedEntries.Finder related) {
        sources = new Changes.Sources(log, shapes, gaps, searches, turns, related);
    }

    /** Blocks, so call it without a connection. The query's range and order are not looked at. */
    public Matching of(ChangeQuery query, Coverage asked) {
        RowSet rows =
                query.related() ? sources.related().find(asked, query.filters().key()) : null;
        return new Matching(query, rows == null ? asked : rows.widen(asked), rows);
    }

    /** Filters in their scope. The tests throw a 400 if a filter does not fit it. */
    public final class Matching {
        private final ChangeQuery query;
        private final Coverage coverage;
        private final @Nullable RowSet rows;

        private Matching(ChangeQuery query, Coverage coverage, @Nullable RowSet rows) {
            this.query = query;
            this.coverage = coverage;
            this.rows = rows;
        }

        /** The scope, with the tables of related rows. */
        public Coverage coverage() {
            return coverage;
        }

        public Predicate<Entry> entries(Connection connection) throws SQLException {
            return new EntrySelection(sources, connection, query, coverage, rows);
        }

        /** For rows in the form of inserts. Only the filters that concern a row apply, not those on who changed what. */
        public Predicate<Entry> rows(Connection connection) throws SQLException {
            var ofRows = new ChangeQuery(
                    query.range(),
                    null,
                    new FilterParameters(List.of(), null, null, query.filters().key()),
                    new SearchParameters(query.search().where(), query.search().search(), null, null),
                    query.related(),
                    false,
                    false);
            return new EntrySelection(sources, connection, ofRows, coverage, rows);
        }
    }
}
