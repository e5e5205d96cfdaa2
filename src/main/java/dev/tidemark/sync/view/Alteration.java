package dev.tidemark.sync.view;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * What turns the rows that a device holds of a table into those of its present shape. Names are the device's.
 *
 * @param drop applied first
 * @param rename from old name to new, all at once
 * @param set JSON by name, applied last, to every row
 */
public record Alteration(List<String> drop, Map<String, String> rename, Map<String, String> set) {
    public static final Alteration NONE = new Alteration(List.of(), Map.of(), Map.of());

    /** Whether the log's values of any of these columns fail to compare as today's do. */
    public static boolean disturbs(Projection projection, IntPredicate columnIds) {
        return Stream.concat(projection.unknown().stream(), projection.respelled().stream())
                .anyMatch(column -> columnIds.test(column.id()));
    }

    /**
     * Empty if only a reload will do.
     *
     * @param sent whether the device gets a column, which may since have been dropped
     */
    static Optional<Alteration> between(Shape held, Shape present, IntPredicate sent, Function<Column, String> nameOf) {
        var projection = Projection.of(held, present);
        var drop = projection.dropped().stream()
                .filter(column -> sent.test(column.id()))
                .map(nameOf)
                .toList();
        var rename = new LinkedHashMap<String, String>();
        for (var column : projection.renamed().keySet()) {
            String former = nameOf.apply(held.columnById(column.id()).orElseThrow());
            if (sent.test(column.id()) && !former.equals(nameOf.apply(column))) {
                rename.put(former, nameOf.apply(column));
            }
        }
        var set = new LinkedHashMap<String, String>();
        // A column that a row lacks reads as null, so a new one with no default needs no word.
        projection.added().forEach((column, value) -> {
            if (sent.test(column.id()) && !value.equals("null")) {
                set.put(nameOf.apply(column), value);
            }
        });
        // Devices file their rows under the key's JSON, so that must stay as it is.
        boolean renamesKey = held.keyColumns().stream().map(nameOf).anyMatch(rename::containsKey);
        return renamesKey || disturbs(projection, sent)
                ? Optional.empty()
                : Optional.of(new Alteration(drop, rename, set));
    }

    /** The members of an alter item, each after a comma. Empty ones are left out. */
    public byte[] toJsonMembers() {
        var out = new JsonBuffer();
        if (!drop.isEmpty()) {
            out.appendAscii(",\"drop\":").append(StoredJson.write(drop).getBytes(StandardCharsets.UTF_8));
        }
        if (!rename.isEmpty()) {
            out.appendAscii(",\"rename\":").append(StoredJson.write(rename).getBytes(StandardCharsets.UTF_8));
        }
        if (!set.isEmpty()) {
            out.appendAscii(",\"set\":").append(RowWriter.object(set).getBytes(StandardCharsets.UTF_8));
        }
        return out.toByteArray();
    }
}
