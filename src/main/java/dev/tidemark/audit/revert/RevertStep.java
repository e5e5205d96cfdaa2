package dev.tidemark.audit.revert;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Op;
import dev.tidemark.log.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.RowWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one row from what a change left back to what it found. Keys and rows are JSON in the table's present columns.
 *
 * @param from null to insert
 * @param to null to delete
 * @param jsonNulls the columns whose null in {@code to} is a JSON null
 */
record RevertStep(
        Shape shape, @Nullable LiveRow from, @Nullable LiveRow to, Set<String> jsonNulls) {
    RevertStep(Shape shape, @Nullable LiveRow from, @Nullable LiveRow to) {
        this(shape, from, to, Set.of());
    }

    /** The step to the same row from another. */
    RevertStep startingAt(@Nullable LiveRow start) {
        return new RevertStep(shape, start, to, jsonNulls);
    }

    Op op() {
        return from == null ? Op.INSERT : to == null ? Op.DELETE : Op.UPDATE;
    }

    /** The key that the row has before this step, or gets by it. */
    byte[] key() {
        return Objects.requireNonNull(from == null ? to : from).key();
    }

    /** Two for a key change. */
    List<UUID> rowIds() {
        return Stream.of(from, to)
                .filter(Objects::nonNull)
                .map(this::idOf)
                .distinct()
                .toList();
    }

    UUID idOf(LiveRow row) {
        return RowId.of(shape.tableId(), row.key());
    }

    /** What to write: the whole row for an insert, and only what differs for an update. */
    Map<String, String> values() {
        var values = RowWriter.members(Objects.requireNonNull(to).row());
        if (from != null) {
            values.entrySet().removeAll(RowWriter.members(from.row()).entrySet());
        }
        jsonNulls.forEach(column -> values.replace(column, JsonNulls.MARK));
        return values;
    }
}
