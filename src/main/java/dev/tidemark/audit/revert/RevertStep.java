package dev.tidemark.audit.revert;

import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Op;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.RowWriter;
import java.util.HashMap;
import java.util.HashSet;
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
 * @param written columns to write even where both rows spell them alike, since their JSON may hide a difference
 * @param texts the PostgreSQL text of those values in {@code to} that their JSON would not bring back
 */
record RevertStep(
        Shape shape, @Nullable LiveRow from, @Nullable LiveRow to, Set<String> written, Map<String, String> texts) {

    RevertStep(Shape shape, @Nullable LiveRow from, @Nullable LiveRow to) {
        this(shape, from, to, Set.of(), Map.of());
    }

    /** The step to the same row from another. */
    RevertStep startingAt(@Nullable LiveRow start) {
        return new RevertStep(shape, start, to, written, texts);
    }

    /** Writes only what visibly differs. */
    RevertStep correcting(LiveRow live) {
        return new RevertStep(shape, live, to, Set.of(), texts);
    }

    /** One step that does what a step of the same key does, and then this one. */
    RevertStep following(RevertStep first) {
        var allWritten = new HashSet<>(first.written);
        allWritten.addAll(written);
        var allTexts = new HashMap<>(first.texts);
        allTexts.keySet().removeAll(written);
        allTexts.putAll(texts);
        return new RevertStep(shape, first.from, to, allWritten, allTexts);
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
            var present = RowWriter.members(from.row());
            values.entrySet()
                    .removeIf(value -> !written.contains(value.getKey())
                            && value.getValue().equals(present.get(value.getKey())));
        }
        texts.forEach((column, text) -> values.replace(column, ExactValues.TEXT_MARK + text));
        return values;
    }
}
