package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.value.json.JsonRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The row that a ref names. This is the stored form, by ids, so that it outlives renames. */
public record NewRow(int tableId, List<KeyPart> key) {
    /**
     * One column of the key.
     *
     * @param name as of the insert
     * @param generated whether the device left it to the database
     */
    public record KeyPart(int columnId, String name, String json, boolean generated) {}

    /** Takes the key as the log spells it, and the columns that the insert gave. */
    public static NewRow of(Shape shape, byte[] key, Set<String> given) {
        var values = JsonRow.of(key);
        return new NewRow(
                shape.tableId(),
                shape.keyColumns().stream()
                        .map(column -> new KeyPart(
                                column.id(),
                                column.name(),
                                Objects.requireNonNull(values.raw(column.name())),
                                !given.contains(column.name())))
                        .toList());
    }

    /** Empty if that is another table, or its key has other columns by now. */
    public Optional<Map<String, String>> keyIn(Shape shape) {
        var values = new LinkedHashMap<String, String>();
        for (Column column : shape.keyColumns()) {
            key.stream()
                    .filter(part -> part.columnId() == column.id())
                    .forEach(part -> values.put(column.name(), part.json()));
        }
        boolean fits = shape.tableId() == tableId
                && values.size() == shape.keyColumns().size();
        return fits ? Optional.of(values) : Optional.empty();
    }

    /** Of a key of several columns: the column of that name, or else the one that the database made. */
    String valueFor(String name, String ref) {
        var fitting = key.stream()
                .filter(part -> key.size() == 1 || part.name().equals(name))
                .toList();
        fitting = fitting.isEmpty() ? key.stream().filter(KeyPart::generated).toList() : fitting;
        if (fitting.size() != 1) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The ref \"" + ref + "\" has a key of several columns, and it is unclear which \"" + name
                            + "\" takes.",
                    "Give the value itself, once the insert has answered.");
        }
        return fitting.get(0).json();
    }
}
