package dev.tidemark.log.index;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.search.InterleavedEntries;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a range's entries by their values, within one snapshot. What the index lacks is read from the log. */
public final class IndexReader {
    /** Gives the next part of a stream, or null after the last. */
    private interface Parts {
        @Nullable
        Entries next() throws SQLException;
    }

    private static final int FIRST_BATCH = 64;
    private static final int LARGEST_BATCH = 1024;

    private final LogStore log;
    private final Connection connection;
    private final Position after;
    private final Position until;
    private final Map<Long, Integer> variety = new HashMap<>();

    /** For each indexed column, its holes in the range and whatever follows its newest block. */
    private final Map<Long, List<LogQuery>> unindexed = new HashMap<>();

    private int batch = FIRST_BATCH;

    /** Looks up how far each of the columns is indexed. */
    public IndexReader(LogStore log, Connection connection, Collection<Long> columnKeys, Position after, Position until)
            throws SQLException {
        this.log = log;
        this.connection = connection;
        this.after = after;
        this.until = until;
        // Each statement here has one index to use. Planning them for every pull would take longer than running them.
        Sql.execute(connection, "set local plan_cache_mode = force_generic_plan");
        String sql = """
                select found.*
                  from unnest(?::bigint[]) asked (key),
                       lateral ((select %1$s, null::integer from tidemark.value_index
                                  where hole and column_key = asked.key and (until_version, until_position) > (?, ?)
                                  order by until_version, until_position)
                                union all
                                (select column_key, table_id, until_version, until_position, ?::bigint, ?::integer,
                                        pg_column_size(hashes) %2$s)) found""".formatted(IndexStore.EXTENT, IndexStore.NEWEST);
        Sql.forEach(
                connection,
                sql,
                row -> {
                    var extent = IndexStore.extent(row);
                    variety.merge(extent.columnKey(), row.getInt(7) / Long.BYTES, Math::max);
                    noteUnindexed(extent);
                },
                LogSql.params(IndexStore.keys(columnKeys), after, until));
    }

    /** About how many different values the column has in a block. Zero if it is not indexed. */
    public int variety(long columnKey) {
        return variety.getOrDefault(columnKey, 0);
    }

    /**
     * In log order, at least the entries that have one of the values, and all those of the whole tables. An entry may
     * come twice in a row.
     *
     * @param valuesByColumn for columns that are indexed
     */
    public Entries open(Map<Long, Set<String>> valuesByColumn, List<Integer> wholeTableIds) throws SQLException {
        var streams = new ArrayList<Entries>();
        var terms = new ArrayList<IndexedPlaces.Term>();
        valuesByColumn.forEach((key, values) -> {
            values.forEach(value -> terms.add(new IndexedPlaces.Term(key, IndexBlock.hash(value))));
            var ranges = new PriorityQueue<>(Comparator.comparing(LogQuery::after));
            ranges.addAll(Objects.requireNonNull(unindexed.get(key)));
            int share = LARGEST_BATCH / valuesByColumn.size();
            streams.add(joined(() -> ranges.isEmpty()
                    ? null
                    : log.open(connection, ranges.remove().expecting(share))));
        });
        if (!terms.isEmpty()) {
            var places = new IndexedPlaces(connection, terms, after, until);
            streams.add(joined(() -> nextBatch(places)));
        }
        if (!wholeTableIds.isEmpty()) {
            streams.add(log.open(
                    connection, LogQuery.of(wholeTableIds, after, until).inDatabase()));
        }
        return InterleavedEntries.of(streams, false);
    }

    private void noteUnindexed(IndexStore.Extent extent) {
        var ranges = unindexed.computeIfAbsent(extent.columnKey(), absent -> new ArrayList<>());
        var start = extent.after().max(after);
        var end = extent.until().isAfter(until) ? until : extent.until();
        if (end.isAfter(start)) {
            ranges.add(LogQuery.of(List.of(extent.tableId()), start, end).inDatabase());
        }
    }

    private @Nullable Entries nextBatch(IndexedPlaces places) throws SQLException {
        var positions = new ArrayList<Position>();
        for (var place = places.next(); place != null; place = positions.size() < batch ? places.next() : null) {
            positions.add(place);
        }
        batch = Math.min(4 * batch, LARGEST_BATCH);
        return positions.isEmpty() ? null : log.at(connection, positions);
    }

    private static Entries joined(Parts parts) {
        return new Entries() {
            private @Nullable Entries current = () -> null;

            @Override
            public @Nullable Entry next() throws SQLException {
                while (current != null) {
                    var entry = current.next();
                    if (entry != null) {
                        return entry;
                    }
                    current.close();
                    current = parts.next();
                }
                return null;
            }

            @Override
            public void close() throws SQLException {
                if (current != null) {
                    current.close();
                }
            }
        };
    }
}
