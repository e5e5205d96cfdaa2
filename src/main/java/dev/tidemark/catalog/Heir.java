package dev.tidemark.catalog;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The table that stands for one that was swapped out, and which of its columns stand for which.
 *
 * @param columnIds by the id in the old table; without the columns that the heir did not take over
 */
public record Heir(int tableId, Map<Integer, Integer> columnIds) {
    /** Empty if the table has no heir, or had given up its name by that version and so was not meant by it. */
    public static Optional<Heir> of(Connection connection, Catalog catalog, int tableId, long namedAtVersion)
            throws SQLException {
        Optional<Heir> heir = Optional.empty();
        for (Predecessor swap : catalog.swapsSince(tableId, namedAtVersion)) {
            Heir next = in(connection, swap);
            heir = Optional.of(heir.map(earlier -> earlier.then(next)).orElse(next));
        }
        // A swap that was undone leads back to the table, all of whose columns still count.
        return heir.filter(found -> found.tableId != tableId);
    }

    /** Matches names as they were at the swap. By today's, a column would inherit by taking such a name later. */
    private static Heir in(Connection connection, Predecessor swap) throws SQLException {
        var columnIds = Sql.map(
                connection,
                """
                with named as (select * from tidemark.shape where body ->> 'schema' = ? and body ->> 'name' = ?
                                                              and table_id in (?, ?)),
                     older as (select body from named where table_id = ? and version <= ?
                                order by version desc, position desc, id desc limit 1),
                     newer as (select body from named where table_id = ? and version >= ?
                                order by version, position desc, id desc limit 1)
                select (was -> 'id')::integer, (now -> 'id')::integer
                  from older, jsonb_array_elements(older.body -> 'columns') was,
                       newer, jsonb_array_elements(newer.body -> 'columns') now
                 where was -> 'name' = now -> 'name'""",
                row -> row.getInt(1),
                row -> row.getInt(2),
                swap.name().schema(),
                swap.name().name(),
                swap.tableId(),
                swap.successorId(),
                swap.tableId(),
                swap.version(),
                swap.successorId(),
                swap.version());

        return new Heir(swap.successorId(), columnIds);
    }

    private Heir then(Heir next) {
        var through = new HashMap<Integer, Integer>();
        columnIds.forEach((first, second) -> next.columnId(second).ifPresent(third -> through.put(first, third)));
        return new Heir(next.tableId, through);
    }

    public Optional<Integer> columnId(int inOldTable) {
        return Optional.ofNullable(columnIds.get(inOldTable));
    }
}
