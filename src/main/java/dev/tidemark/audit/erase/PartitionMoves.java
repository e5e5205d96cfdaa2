package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.value.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Recognises a row that moved to another partition. PostgreSQL reports that as a delete and then an insert that looks
 * unrelated, so the row is known by the part of its key that does not choose the partition.
 *
 * @param lasting the places in the key of those columns; empty if no move can be recognised
 */
record PartitionMoves(List<Integer> lasting) {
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
        return new PartitionMoves(IntStream.range(0, choosing.isEmpty() ? 0 : key.size())
                .filter(place -> !choosing.contains(key.get(place).name()))
                .boxed()
                .toList());
    }

    boolean possible() {
        return !lasting.isEmpty();
    }

    boolean isSameRow(byte[] oneKey, byte[] otherKey) {
        var one = JsonRow.of(oneKey);
        var other = JsonRow.of(otherKey);
        return one.size() == other.size()
                && lasting.stream().allMatch(place -> place < one.size() && one.sameValue(place, other, place));
    }
}
