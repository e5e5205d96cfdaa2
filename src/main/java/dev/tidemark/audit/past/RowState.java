package dev.tidemark.audit.past;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.List;

/**
 * What one entry, or the live row, tells of a row in the columns of a moment.
 *
 * @param erased the columns that are null only because their values were erased
 * @param unknown the columns that {@code row} leaves out
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RowState(byte[] key, byte[] row, List<String> erased, List<Column> unknown) {
    static RowState of(Projection projection, byte[] key, byte[] row, List<Integer> erasedColumnIds) {
        return new RowState(
                projection.key(key), projection.row(row), projection.names(erasedColumnIds), projection.unknown());
    }

    /** A column may have been dropped after the moment, and another rewritten before it. Each side then knows one. */
    RowState completedBy(RowState other, Shape shape) {
        var mine = JsonRow.of(row);
        var theirs = JsonRow.of(other.row);
        var merged = new JsonBuffer(row.length + other.row.length).append('{');
        for (Column column : shape.capturedColumns()) {
            JsonRow source = unknown.contains(column) ? theirs : mine;
            int member = source.indexOf(column.name());
            if (member >= 0) {
                source.writeMember(member, merged.size() > 1 ? merged.append(',') : merged);
            }
        }
        return new RowState(
                key,
                merged.append('}').toByteArray(),
                shape.capturedColumns().stream()
                        .filter(column -> (unknown.contains(column) ? other : this).erased.contains(column.name()))
                        .map(Column::name)
                        .toList(),
                unknown.stream().filter(other.unknown::contains).toList());
    }
}
