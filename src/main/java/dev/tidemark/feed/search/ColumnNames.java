package dev.tidemark.feed.search;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What a column's name means in each shape of one table, as columns are renamed, retyped, dropped and added again. */
final class ColumnNames {
    /** Newest first. */
    private final List<Shape> shapes;

    private final Set<Integer> excludedIds;
    private final Map<String, List<Integer>> meanings = new HashMap<>();

    /** By id, each form that a column has had, newest first, with the id of the last shape that had it. */
    private final Map<Integer, Map<Column, Integer>> forms = new HashMap<>();

    ColumnNames(List<Shape> newestFirst, Set<Integer> excludedIds) {
        shapes = newestFirst;
        this.excludedIds = excludedIds;
    }

    /** The forms of the named column whose values a row of that shape tells, newest first. */
    List<Column> find(String name, Shape shape) {
        var ids = idsOf(name);
        var itsOwn = ids.stream().filter(id -> shape.columnById(id).isPresent()).toList();
        return (itsOwn.isEmpty() ? ids : itsOwn)
                .stream()
                        .limit(1)
                        .flatMap(id -> formsOf(id).entrySet().stream())
                        .filter(form -> form.getValue() >= shape.id() && ShapeCondition.tells(shape, form.getKey()))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    /** The newest column that the name stands for. */
    Optional<Column> find(String name) {
        return idsOf(name).stream().flatMap(id -> formsOf(id).keySet().stream()).findFirst();
    }

    /** Of all columns that the name stands for, the newest first. */
    List<Integer> idsOf(String name) {
        return meanings.computeIfAbsent(name, any -> {
            var exact = everNamed(name::equals);
            return exact.isEmpty() ? everNamed(name.strip()::equalsIgnoreCase) : exact;
        });
    }

    private Map<Column, Integer> formsOf(int columnId) {
        return forms.computeIfAbsent(columnId, id -> {
            var found = new LinkedHashMap<Column, Integer>();
            shapes.forEach(shape -> shape.columnById(id)
                    .filter(Column::captured)
                    .ifPresent(column -> found.putIfAbsent(column, shape.id())));
            return found;
        });
    }

    /** A name that a column has now does not also stand for another that is still there under a new one. */
    private List<Integer> everNamed(Predicate<String> isName) {
        Shape now = shapes.get(0);
        boolean inUse = now.columns().stream().map(Column::name).anyMatch(isName);
        return shapes.stream()
                .flatMap(shape -> shape.capturedColumns().stream())
                .filter(column -> isName.test(column.name()) && !excludedIds.contains(column.id()))
                .map(Column::id)
                .distinct()
                .filter(id -> !inUse
                        || now.columnById(id)
                                .map(column -> isName.test(column.name()))
                                .orElse(true))
                .toList();
    }
}
