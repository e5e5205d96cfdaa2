package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.key.ColumnValues;
import dev.tidemark.value.json.JsonRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a row's values at one moment, by which it is recognised where the table had another key or none.
 *
 * @param values JSON by column id, without erased values
 */
public record KnownRow(Shape shape, Map<Integer, String> values) {

    public static KnownRow of(Shape shape, byte @Nullable [] json) {
        var values = new HashMap<Integer, String>();
        if (json != null) {
            var row = JsonRow.of(json);
            var captured = shape.capturedColumns();
            for (int member = 0; member < row.size(); member++) {
                // An image has the captured columns in order, and only a key needs a search.
                var column = member < captured.size()
                                && row.hasName(member, captured.get(member).name())
                        ? captured.get(member)
                        : shape.column(row.name(member)).orElse(null);
                if (column != null) {
                    values.put(column.id(), row.raw(member));
                }
            }
        }
        return new KnownRow(shape, values);
    }

    /** From one of the entry's images, or from its key if the table keeps no images. */
    public static KnownRow in(Entry entry, byte @Nullable [] image) {
        var row = of(entry.shape(), image == null ? entry.key() : image);
        entry.erasedColumnIds().forEach(row.values::remove);
        return row;
    }

    /** Whether all these columns have a known value other than null. */
    boolean fills(List<Column> columns) {
        return !columns.isEmpty()
                && columns.stream().allMatch(column -> !"null".equals(values.getOrDefault(column.id(), "null")));
    }

    /** Whether these columns of another moment had the types that they have here. */
    boolean spellsLike(List<Column> columns) {
        return columns.stream()
                .allMatch(column -> shape.columnById(column.id())
                        .filter(own -> KeyEra.spellAlike(own, column))
                        .isPresent());
    }

    boolean agreesWith(KnownRow other, List<Column> columns) {
        return !columns.isEmpty()
                && columns.stream().allMatch(column -> {
                    String own = values.get(column.id());
                    String others = other.values.get(column.id());
                    return own != null && others != null && unquoted(own).equals(unquoted(others));
                });
    }

    /** The JSON of these columns, or empty if one is not known. */
    public Optional<List<String>> valuesOf(List<Integer> columnIds) {
        return values.keySet().containsAll(columnIds)
                ? Optional.of(columnIds.stream().map(values::get).toList())
                : Optional.empty();
    }

    /** Its key under a shape whose key columns it {@link #fills}. */
    byte[] keyUnder(Shape keyed) {
        return ColumnValues.toObject(keyed.keyColumns(), column -> Objects.requireNonNull(values.get(column.id())));
    }

    /** A bigint has quotes, and the integer that it once was has none. */
    public static String unquoted(String json) {
        return json.startsWith("\"") && !json.equals("\"null\"") ? json.substring(1, json.length() - 1) : json;
    }
}
