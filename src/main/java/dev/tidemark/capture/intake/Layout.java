package dev.tidemark.capture.intake;

import dev.tidemark.capture.schema.Definition;
import java.util.List;

/**
 * The columns behind a row image, as {@code tidemark.source_of} saw them at the time of the write.
 *
 * @param relation the table, or the root of the partition, that was written
 * @param fields in the image's order
 */
public record Layout(long relation, String schema, String name, List<Field> fields) {
    /** A column, under its number in the root table. */
    public record Field(int number, String name, long typeId) {}

    public boolean matches(Definition definition) {
        return fields.size() == definition.columns().size()
                && (definition.partitioned() || name.equals(definition.name()))
                && definition.columns().stream()
                        .allMatch(
                                column -> fields.contains(new Field(column.number(), column.name(), column.typeId())));
    }

    public int fieldOf(String column) {
        return fields.stream().map(Field::name).toList().indexOf(column);
    }
}
