package dev.tidemark.feed.search;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What a column's name means in each shape of one table, as columns are renamed, dropped and added again. */
final class ColumnNames {
    /** Newest first. */
    private final List<Shape> shapes;

    private final Map<String, List<Column>> meanings = new HashMap<>();

    ColumnNames(List<Shape> newestFirst) {
        shapes = newestFirst;
    }

    /** The column of that shape which the name stands for, with the name and type that it had last. */
    Optional<Column> find(String name, Shape shape) {
        return meaningsOf(name).stream()
                .filter(column -> shape.columnById(column.id()).isPresent())
                .findFirst();
    }

    /** The newest column that the name stands for. */
    Optional<Column> find(String name) {
        return meaningsOf(name).stream().findFirst();
    }

    Shape newestShape() {
        return shapes.get(0);
    }

    private List<Column> meaningsOf(String name) {
        return meanings.computeIfAbsent(name, any -> {
            var exact = everNamed(name::equals);
            return exact.isEmpty() ? everNamed(name.strip()::equalsIgnoreCase) : exact;
        });
    }

    /** A name that a column has now does not also stand for another that is still there under a new one. */
    private List<Column> everNamed(Predicate<String> isName) {
        var last = new HashMap<Integer, Column>();
        var named = new LinkedHashSet<Column>();
        for (Shape shape : shapes) {
            for (Column column : shape.capturedColumns()) {
                Column newest = last.computeIfAbsent(column.id(), id -> column);
                if (isName.test(column.name())) {
                    named.add(newest);
                }
            }
        }
        Shape now = newestShape();
        boolean inUse = now.capturedColumns().stream().map(Column::name).anyMatch(isName);
        return named.stream()
                .filter(column -> !inUse
                        || isName.test(column.name())
                        || now.columnById(column.id()).isEmpty())
                .toList();
    }
}
