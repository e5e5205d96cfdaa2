package dev.tidemark.feed.search;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Position;
import dev.tidemark.log.search.SummaryStore;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/** Reads searches, and finds the entries that may match one. */
@Singleton
public class Searches {
    /** After passing over this much, a page is returned as it is, so that no request is slow. */
    public static final long BYTES_PER_PAGE = 128L << 20;

    private final LogStore log;
    private final Shapes shapes;
    private final SummaryStore summaries;
    private final Summariser summariser;

    Searches(LogStore log, Shapes shapes, SummaryStore summaries, Summariser summariser) {
        this.log = log;
        this.shapes = shapes;
        this.summaries = summaries;
        this.summariser = summariser;
    }

    /** Throws a 400 that names what is wrong. A column that the caller may not read is one that never existed. */
    public Search read(Connection connection, SearchParameters given, Coverage coverage) throws SQLException {
        var all = shapesOf(connection, tableIds(coverage));
        var readable = all.stream()
                .filter(since -> {
                    var departure = coverage.departed().get(since.shape().tableId());
                    return departure == null
                            || departure.mark().position().isAfter(new Position(since.version(), since.position()));
                })
                .map(Shapes.Since::shape)
                .filter(shape -> coverage.grants(shape.tableId(), shape.name()))
                .toList();
        return new Search(
                given,
                readable,
                new ExcludedValues(all.stream().map(Shapes.Since::shape).toList(), coverage.catalog()));
    }

    /** The entries of a query by tables and range alone, without most of those that do not match. */
    public Entries open(Connection connection, Search search, Coverage coverage, LogQuery query) throws SQLException {
        if (!search.narrows()) {
            return log.open(connection, query);
        }
        var unsummarised = new HashMap<Integer, Integer>();
        return summaries.open(connection, query, tableIds(coverage), search, entry -> {
            if (unsummarised.merge(entry.tableId(), 1, Integer::sum) == 2 * BlockSummary.ENTRIES) {
                summariser.request(entry.tableId());
            }
        });
    }

    private List<Shapes.Since> shapesOf(Connection connection, List<Integer> tableIds) throws SQLException {
        return Sql.list(
                connection,
                "select version, position, id from tidemark.shape where table_id = any (?) order by version, position, id",
                row -> new Shapes.Since(row.getLong(1), row.getInt(2), shapes.byId(connection, row.getInt(3))),
                (Object) LogStore.array(tableIds));
    }

    private static List<Integer> tableIds(Coverage coverage) {
        return Stream.concat(coverage.tables().stream().map(Table::id), coverage.departed().keySet().stream())
                .toList();
    }
}
