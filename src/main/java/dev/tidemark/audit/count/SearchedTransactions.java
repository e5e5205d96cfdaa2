package dev.tidemark.audit.count;

import dev.tidemark.feed.search.Searches;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.count.Span;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.token.Coverage;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one page of a search.
 *
 * @param firstMatches by version, in the page's order: the position of the match that was met first
 * @param stoppedAfter the end of the last transaction searched, if the page's share of work ran out there
 */
record SearchedTransactions(
        Map<Long, Integer> firstMatches, @Nullable Mark stoppedAfter) {
    /** Opens the entries of some transactions that may match. */
    interface Source {
        Entries open(LogQuery range) throws SQLException;
    }

    /** After so many more entries of a transaction that has matched, starting anew behind it is quicker. */
    private static final int MAX_PASSED_ENTRIES = 1000;

    static SearchedTransactions find(
            Source source, Predicate<Entry> matches, Coverage coverage, Span span, boolean descending, int limit)
            throws SQLException {
        var found = new LinkedHashMap<Long, Integer>();
        long bytes = 0;
        Entry last = null;
        for (Span rest = span; rest != null; ) {
            var range = LogQuery.within(coverage, Position.endOf(rest.after()), Position.endOf(rest.until()))
                    .inDatabase();
            rest = null;
            try (var entries = source.open(descending ? range.newestFirst() : range)) {
                int passed = 0;
                for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                    long version = entry.version();
                    if (last != null && version != last.version() && bytes > Searches.BYTES_PER_PAGE) {
                        return new SearchedTransactions(found, last.mark().endOfVersion());
                    }
                    last = entry;
                    bytes += entry.size();
                    if (!found.containsKey(version)) {
                        passed = 0;
                        if (matches.test(entry)) {
                            found.put(version, entry.position());
                        }
                    } else if (++passed > MAX_PASSED_ENTRIES) {
                        rest = descending ? new Span(span.after(), version - 1) : new Span(version, span.until());
                        break;
                    }
                    if (found.size() == limit) {
                        break;
                    }
                }
            }
        }
        return new SearchedTransactions(found, null);
    }
}
