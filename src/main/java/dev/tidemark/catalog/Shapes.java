package dev.tidemark.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.db.Sql;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Looks up the shapes that log entries name. */
@Singleton
public class Shapes {
    /** A shape and the log position from which it applies. */
    public record Since(long version, int position, Shape shape) {}

    private static final int CACHED_COLUMNS = 100_000;

    private final Cache<Integer, Shape> cache = Caffeine.newBuilder()
            .maximumWeight(CACHED_COLUMNS)
            .weigher((Integer id, Shape shape) -> shape.columns().size() + 1)
            .build();

    /** The catalog holds every table's shape. With more columns than the cache, each new catalog would read them all again. */
    private final Cache<Integer, Shape> inUse =
            Caffeine.newBuilder().weakValues().build();

    /** Queries only the first time, so the connection must be free but is rarely used. */
    public Shape byId(Connection connection, int id) throws SQLException {
        var shape = cache.getIfPresent(id);
        if (shape == null && (shape = inUse.getIfPresent(id)) == null) {
            shape = Sql.one(
                    connection,
                    "select table_id, body from tidemark.shape where id = ?",
                    row -> new Shape(id, row.getInt(1), StoredJson.read(row.getString(2), Shape.Body.class)),
                    id);
            cache.put(id, shape);
            inUse.put(id, shape);
        }
        return shape;
    }

    /** Every shape that the table has had, oldest first. */
    public List<Since> history(Connection connection, int tableId) throws SQLException {
        return Sql.list(
                connection,
                "select version, position, id from tidemark.shape where table_id = ? order by version, position, id",
                row -> new Since(row.getLong(1), row.getInt(2), byId(connection, row.getInt(3))),
                tableId);
    }

    /** Every name that these columns have had. The map gives a column's id by its table's id. */
    public static List<String> namesOf(Connection connection, Map<Integer, Integer> columnIds) throws SQLException {
        var columns = List.copyOf(columnIds.entrySet());
        return Sql.list(
                connection,
                """
                select distinct listed ->> 'name'
                  from unnest(?::integer[], ?::integer[]) asked (table_id, column_id)
                  join tidemark.shape using (table_id), jsonb_array_elements(body -> 'columns') listed
                 where (listed -> 'id')::integer = column_id""",
                row -> row.getString(1),
                columns.stream().mapToInt(Map.Entry::getKey).toArray(),
                columns.stream().mapToInt(Map.Entry::getValue).toArray());
    }

    /** After a restore or failover, an id may stand for another shape. */
    public void forgetAll() {
        cache.invalidateAll();
        inUse.invalidateAll();
    }
}
