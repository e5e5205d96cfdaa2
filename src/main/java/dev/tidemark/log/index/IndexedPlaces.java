package dev.tidemark.log.index;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The positions that the index has for some values, in log order. One query for all of them would fetch a busy value's
 * whole past for each page. So each value's blocks are fetched a few at a time, when the merge gets to them.
 */
final class IndexedPlaces {
    /** A value of a column. */
    record Term(long columnKey, long hash) {}

    /**
     * One value's places in one block.
     *
     * @param blocksFetched if the value may have later blocks, how many were fetched with this one; otherwise 0
     */
    private record Posting(Term term, PackedPlaces places, Position blockEnd, int blocksFetched) {}

    private static final int MANY_TERMS = 1000;
    private static final int MOST_BLOCKS = 128;

    private final Connection connection;
    private final Position until;
    private final PriorityQueue<Posting> ahead =
            new PriorityQueue<>(Comparator.comparing(posting -> posting.places().current()));
    private Position passed;

    IndexedPlaces(Connection connection, List<Term> terms, Position after, Position until) throws SQLException {
        this.connection = connection;
        this.until = until;
        passed = after;
        fetch(terms, after, terms.size() > MANY_TERMS ? 2 : 8);
    }

    /** Null at the end. */
    @Nullable
    Position next() throws SQLException {
        while (!ahead.isEmpty() && !ahead.element().places().current().isAfter(passed)) {
            var posting = ahead.remove();
            if (posting.places().moveBeyond(passed)) {
                ahead.add(posting);
            } else if (posting.blocksFetched() > 0 && posting.blockEnd().isBefore(until)) {
                fetch(List.of(posting.term()), posting.blockEnd(), Math.min(4 * posting.blocksFetched(), MOST_BLOCKS));
            }
        }
        if (ahead.isEmpty() || ahead.element().places().current().isAfter(until)) {
            return null;
        }
        passed = ahead.element().places().current();
        return passed;
    }

    private void fetch(List<Term> terms, Position after, int blocks) throws SQLException {
        String sql = """
                select asked.n, found.*
                  from unnest(?::bigint[], ?::bigint[]) with ordinality asked (key, hash, n),
                       lateral (select until_version as version, until_position as position, places,
                                       row_number() over (order by until_version, until_position)
                                  from tidemark.value_index
                                 where column_key = asked.key and hash = asked.hash
                                   and (until_version, until_position) > (?, ?)
                                 order by until_version, until_position limit ?) found""";
        var params = LogSql.params(
                terms.stream().mapToLong(Term::columnKey).toArray(),
                terms.stream().mapToLong(Term::hash).toArray(),
                after,
                blocks);
        try (var statement = Sql.prepareBinary(connection, sql, params);
                var row = statement.executeQuery()) {
            while (row.next()) {
                ahead.add(new Posting(
                        terms.get(row.getInt(1) - 1),
                        new PackedPlaces(row.getBytes(4)),
                        LogSql.position(row),
                        row.getInt(5) == blocks ? blocks : 0));
            }
        }
    }
}
