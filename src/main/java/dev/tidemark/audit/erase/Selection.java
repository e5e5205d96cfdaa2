package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The fields that an erasure asks for, under the names that each of a table's shapes gave them. */
final class Selection {
    private final Set<String> fixedNames = new HashSet<>();
    private final Set<Integer> columnIds = new HashSet<>();
    private final boolean allColumns;
    private final List<Integer> keyIds;

    Selection(ErasureRequest request, Table table, List<Shape> history) {
        keyIds = table.shape().body().key();
        allColumns = Boolean.TRUE.equals(request.allColumns());
        for (var name : Objects.requireNonNullElse(request.columns(), List.<String>of())) {
            var shapes = table.shape().column(name).isPresent() ? List.of(table.shape()) : history;
            shapes.stream()
                    .flatMap(shape -> shape.column(name).stream())
                    .map(Column::id)
                    .forEach(columnIds::add);
            // A dropped column may have had the same name.
            fixedNames.add(name);
        }
        if (Boolean.TRUE.equals(request.eraseKey())
                || table.shape().keyColumns().stream().map(Column::id).anyMatch(columnIds::contains)) {
            fixedNames.add(Redactor.KEY);
        }
        if (Boolean.TRUE.equals(request.eraseActor())) {
            fixedNames.add(Redactor.ACTOR);
        }
        if (Boolean.TRUE.equals(request.eraseContext())) {
            fixedNames.add(Redactor.CONTEXT);
        }
    }

    /** Refuses a column that none of the shapes has, since a misspelt name must not pass for an erasure. */
    static void requireKnown(ErasureRequest request, List<Shape> shapes) {
        for (var name : Objects.requireNonNullElse(request.columns(), List.<String>of())) {
            if (shapes.stream().allMatch(shape -> shape.column(name).isEmpty())) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        request.table() + " never had a column named \"" + name + "\".",
                        "Nothing was erased. Spell it as the table's entries do.");
            }
        }
    }

    boolean includesKey() {
        return fixedNames.contains(Redactor.KEY);
    }

    Set<String> namesIn(Shape shape) {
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
