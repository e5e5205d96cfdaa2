package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fields that an erasure asks for, under the names that each of a table's shapes gave them. */
final class Selection {
    /** Stands for every column outside the key. */
    static final String ALL = "$all";

    private static final Set<String> NO_COLUMNS = Set.of(ALL, Redactor.KEY, Redactor.ACTOR, Redactor.CONTEXT);

    /** Also the columns' names as they were given, since a dropped column may have had the same. */
    private final Set<String> fixedNames;

    private final Set<Integer> columnIds = new HashSet<>();
    private final boolean allColumns;
    private final List<Integer> keyIds;
    private final Map<Integer, Set<String>> namesByShape = new HashMap<>();

    Selection(List<String> names, Table table, List<Shape> history) {
        keyIds = table.shape().body().key();
        fixedNames = new HashSet<>(names);
        allColumns = fixedNames.remove(ALL);
        for (var name : fixedNames) {
            var present = table.shape().column(name);
            present.ifPresent(column -> columnIds.add(column.id()));
            // A migration that replaces a column keeps the old one under another name for a time, with the same values.
            history.stream()
                    .flatMap(shape -> shape.column(name).stream())
                    .map(Column::id)
                    .filter(id ->
                            present.isEmpty() || table.shape().columnById(id).isEmpty())
                    .forEach(columnIds::add);
        }
        if (keyIds.stream().anyMatch(columnIds::contains)) {
            fixedNames.add(Redactor.KEY);
        }
    }

    /** Refuses a column that none of the shapes has, since a misspelt name must not pass for an erasure. */
    static void requireKnown(List<String> names, Table table, List<Shape> shapes) {
        for (var name : names) {
            if (!NO_COLUMNS.contains(name)
                    && shapes.stream().allMatch(shape -> shape.column(name).isEmpty())) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        table.name() + " never had a column named \"" + name + "\".",
                        "Nothing was erased. Spell it as the table's entries do.");
            }
        }
    }

    boolean isEmpty() {
        return fixedNames.isEmpty() && !allColumns;
    }

    boolean includesKey() {
        return fixedNames.contains(Redactor.KEY);
    }

    Set<String> namesIn(Shape shape) {
        return namesByShape.computeIfAbsent(shape.id(), id -> choose(shape));
    }

    private Set<String> choose(Shape shape) {
        var names = new HashSet<>(fixedNames);
        for (var column : shape.columns()) {
            boolean inKeyThen = shape.keyColumns().contains(column);
            if (columnIds.contains(column.id())
                    || (keyIds.contains(column.id()) ? includesKey() : allColumns || (inKeyThen && includesKey()))) {
                names.add(column.name());
            }
            // The key of that time is a copy of the value.
            if (inKeyThen && names.contains(column.name())) {
                names.add(Redactor.KEY);
            }
        }
        return names;
    }
}
