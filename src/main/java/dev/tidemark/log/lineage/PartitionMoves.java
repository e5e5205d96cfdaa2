package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.value.json.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells where a row may have moved to another partition. PostgreSQL reports that as a delete and then an insert, exactly
 * as it does for two rows. No likeness of theirs is proof, and an erasure cannot be undone, so none is followed.
 *
 * @param choosing the places in the key of the columns that choose the partition; all, once the table is gone
 */
record PartitionMoves(List<Integer> choosing) {
    static PartitionMoves of(Connection connection, Shape shape) throws SQLException {
        var choosing = Sql.list(
                connection,
                """
                select a.attname
                  from pg_catalog.pg_partitioned_table p
                  join pg_catalog.pg_attribute a on a.attrelid = p.partrelid and a.attnum = any (p.partattrs)
                  join pg_catalog.pg_class root on root.oid = pg_catalog.pg_partition_root(p.partrelid)
                  join pg_catalog.pg_namespace n on n.oid = root.relnamespace
                 where n.nspname = ? and root.relname = ?""",
                row -> row.getString(1),
                shape.name().schema(),
                shape.name().name());
        var key = shape.keyColumns();
        return new PartitionMoves(IntStream.range(0, key.size())
                .filter(place ->
                        choosing.isEmpty() || choosing.contains(key.get(place).name()))
                .boxed()
                .toList());
    }

    /** Takes a delete and the insert behind it, in either order. */
    boolean mayLink(byte[] oneKey, byte[] otherKey) {
        var one = JsonRow.of(oneKey);
        var other = JsonRow.of(otherKey);
        return choosing.stream()
                .anyMatch(place -> place < Math.min(one.size(), other.size()) && !one.sameValue(place, other, place));
    }
}
