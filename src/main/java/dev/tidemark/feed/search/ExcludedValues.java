package dev.tidemark.feed.search;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps excluded columns out of a search. Leaving that to capture is not enough, since the entries from before an
 * exclusion still hold the column's values.
 */
final class ExcludedValues {
    private final Map<Integer, Set<Integer>> idsByTable = new HashMap<>();
    private final Map<Integer, Set<String>> namesByShape = new HashMap<>();

    /** @param shapes all of the scope's tables, oldest first */
    ExcludedValues(List<Shape> shapes, Catalog catalog) {
        var lastForms = new HashMap<Integer, Map<Integer, Column>>();
        for (Shape shape : shapes) {
            var columns = lastForms.computeIfAbsent(shape.tableId(), id -> new HashMap<>());
            shape.columns().forEach(column -> columns.put(column.id(), column));
        }
        lastForms.forEach((tableId, columns) -> {
            Set<String> bySuccessors = excludedBySuccessors(tableId, catalog);
            idsByTable.put(
                    tableId,
                    columns.values().stream()
                            .filter(column -> !column.captured() || bySuccessors.contains(column.name()))
                            .map(Column::id)
                            .collect(Collectors.toSet()));
        });
    }

    /** Those that are excluded now, or were when they were dropped. */
    Set<Integer> columnIds(int tableId) {
        return idsByTable.getOrDefault(tableId, Set.of());
    }

    Entry without(Entry entry) {
        Shape shape = entry.shape();
        if (namesIn(shape).isEmpty()) {
            return entry;
        }
        return new Entry(
                entry.version(),
                entry.position(),
                entry.committedMicros(),
                shape,
                entry.op(),
                entry.rowId(),
                withoutOrNull(shape, entry.key()),
                withoutOrNull(shape, entry.previousKey()),
                entry.changed(),
                0,
                0,
                withoutOrNull(shape, entry.before()),
                withoutOrNull(shape, entry.after()),
                detailWithout(entry),
                entry.erased(),
                entry.actor(),
                entry.context(),
                entry.dbUser(),
                entry.dbRole());
    }

    byte[] without(Shape shape, byte[] row) {
        Set<String> names = namesIn(shape);
        return names.isEmpty() ? row : RowCondition.without(names, row).bytes();
    }

    private byte @Nullable [] withoutOrNull(Shape shape, byte @Nullable [] row) {
        return row == null ? null : without(shape, row);
    }

    private byte @Nullable [] detailWithout(Entry entry) {
        Shape shape = entry.shape();
        byte[] detail = entry.detail();
        if (detail != null && entry.op() == Op.DDL) {
            var excluded = shape.columns().stream()
                    .filter(column -> namesIn(shape).contains(column.name()))
                    .toList();
            return MaskedDdl.of(detail, excluded);
        }
        return entry.op().changesOneRow() ? oldTextsWithout(shape, detail) : detail;
    }

    /** A row's detail is its {@code beforeText}, which holds some of its old values a second time. */
    private byte @Nullable [] oldTextsWithout(Shape shape, byte @Nullable [] detail) {
        if (detail == null) {
            return null;
        }
        var parts = JsonRow.of(detail);
        var kept =
                RowCondition.without(namesIn(shape), Arrays.copyOfRange(detail, parts.valueFrom(0), parts.valueTo(0)));
        var out = new JsonBuffer().append('{').appendString(parts.name(0)).append(':');
        return kept.size() == 0 ? null : out.append(kept.bytes()).append('}').toByteArray();
    }

    private Set<String> namesIn(Shape shape) {
        return namesByShape.computeIfAbsent(
                shape.id(),
                id -> shape.capturedColumns().stream()
                        .filter(column -> columnIds(shape.tableId()).contains(column.id()))
                        .map(Column::name)
                        .collect(Collectors.toSet()));
    }

    /** After a swap, the history of the table that was replaced counts as its successor's. */
    private static Set<String> excludedBySuccessors(int tableId, Catalog catalog) {
        return catalog.byId(tableId).stream()
                .flatMap(catalog::successorsOf)
                .flatMap(successor -> successor.shape().columns().stream())
                .filter(column -> !column.captured())
                .map(Column::name)
                .collect(Collectors.toSet());
    }
}
