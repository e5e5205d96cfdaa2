package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.value.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a row that moved to another partition. PostgreSQL reports that as a delete and then an insert that looks
 * unrelated, so the row is known by the part of its key that does not choose the partition, or by its other values.
 *
 * @param choosing the places in the key of the columns that choose the partition; all, once the table is gone
 */
record PartitionMoves(List<Integer> choosing) {
    enum Verdict {
        SAME_ROW,
        ANOTHER_ROW,
        UNKNOWN
    }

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
    Verdict judge(byte[] oneKey, byte @Nullable [] oneImage, byte[] otherKey, byte @Nullable [] otherImage) {
        var one = JsonRow.of(oneKey);
        var other = JsonRow.of(otherKey);
        var differing = IntStream.range(0, Math.min(one.size(), other.size()))
                .filter(place -> !one.sameValue(place, other, place))
                .boxed()
                .toList();
        if (Collections.disjoint(differing, choosing)) {
            return Verdict.ANOTHER_ROW;
        }
        boolean restOfKeyLasts = choosing.size() < one.size() && choosing.containsAll(differing);
        return restOfKeyLasts || (oneImage != null && otherImage != null && sameValues(one, oneImage, otherImage))
                ? Verdict.SAME_ROW
                : Verdict.UNKNOWN;
    }

    /** Nulls alone prove nothing, and erased values are null. */
    private static boolean sameValues(JsonRow key, byte[] oneImage, byte[] otherImage) {
        var one = RowWriter.members(oneImage);
        var other = RowWriter.members(otherImage);
        key.names().forEach(one::remove);
        key.names().forEach(other::remove);
        return one.equals(other) && one.values().stream().anyMatch(value -> !value.equals("null"));
    }
}
