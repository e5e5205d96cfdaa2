package dev.tidemark.feed.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.problem.ApiException;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.ConditionReader;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A {@code where}, for rows of any shape of a scope's tables. A table that lacks one of its columns, or has it only
 * with types that the given values do not fit, is treated as SQL treats a null: that test holds neither way.
 */
final class RowCondition {
    /** No shape has a column with this id. */
    private static final int ABSENT = Integer.MAX_VALUE;

    private final JsonNode json;
    private final Map<Integer, ColumnNames> namesByTable = new LinkedHashMap<>();
    private final Map<Integer, ShapeCondition> byShape = new HashMap<>();

    /** For each name in the condition, a column that it can be read with, in the place of one that a table lacks. */
    private final Map<String, Column> standIns = new HashMap<>();

    private boolean asksForValues;

    /** Throws a 400 unless the condition makes sense for one of these shapes, which are oldest first. */
    RowCondition(JsonNode json, List<Shape> shapes, ExcludedValues excluded) {
        this.json = json;
        var newestFirst = new ArrayList<>(shapes);
        Collections.reverse(newestFirst);
        newestFirst.stream()
                .collect(Collectors.groupingBy(Shape::tableId, LinkedHashMap::new, Collectors.toList()))
                .forEach((tableId, itsShapes) ->
                        namesByTable.put(tableId, new ColumnNames(itsShapes, excluded.columnIds(tableId))));
        ApiException firstRefusal = null;
        for (Shape shape : newestFirst) {
            for (boolean newestTypes : List.of(true, false)) {
                try {
                    chooseStandIns(shape, newestTypes);
                    return;
                } catch (ApiException refusal) {
                    firstRefusal = Objects.requireNonNullElse(firstRefusal, refusal);
                }
            }
        }
        if (firstRefusal != null) {
            throw firstRefusal;
        }
    }

    /** The new and the old row without what was erased, which would pass for null. Without images, the key. */
    static List<JsonRow> rowsOf(Entry entry) {
        byte[] before = entry.before();
        byte[] first = entry.after() != null ? entry.after() : before != null ? before : entry.key();
        if (first == null) {
            return List.of();
        }
        var erased = entry.erasedNames();
        return entry.after() == null || before == null
                ? List.of(without(erased, first))
                : List.of(without(erased, first), without(erased, before));
    }

    static JsonRow without(Collection<String> erased, byte[] json) {
        var row = JsonRow.of(json);
        if (erased.isEmpty()) {
            return row;
        }
        var kept = new JsonBuffer();
        row.writeProjection(name -> !erased.contains(name), kept);
        return JsonRow.of(kept.toByteArray());
    }

    /** Only {@code equals} gains by a summary's filter of values, which is far larger than a column's sketch. */
    boolean asksForValues() {
        return asksForValues;
    }

    boolean matches(Entry entry) {
        for (JsonRow row : rowsOf(entry)) {
            if (of(entry.shape()).matches(row)) {
                return true;
            }
        }
        return false;
    }

    /** The table's columns that it may test. */
    List<Integer> columnIds(int tableId) {
        var names = namesByTable.get(tableId);
        return names == null
                ? List.of()
                : standIns.keySet().stream()
                        .flatMap(name -> names.idsOf(name).stream())
                        .distinct()
                        .toList();
    }

    /** Each column is read as the newest of its types that the given values fit. */
    ShapeCondition of(Shape shape) {
        return byShape.computeIfAbsent(shape.id(), id -> {
            var names = namesByTable.get(shape.tableId());
            if (names == null) {
                return new ShapeCondition(shape, Condition.none(), List.of());
            }
            var own = new HashMap<String, Column>();
            for (String name : standIns.keySet()) {
                names.find(name, shape).stream()
                        .filter(column -> fits(name, column, shape))
                        .findFirst()
                        .ifPresent(column -> own.put(name, column));
            }
            var condition = read(shape, name -> Optional.ofNullable(own.getOrDefault(name, standIns.get(name))));
            return new ShapeCondition(shape, condition, own.values());
        });
    }

    private void chooseStandIns(Shape shape, boolean newestTypes) {
        standIns.clear();
        var names = Objects.requireNonNull(namesByTable.get(shape.tableId()));
        Condition condition = read(shape, name -> {
            var found = names.find(name, shape).stream()
                    .reduce((newer, older) -> newestTypes ? newer : older)
                    .or(() -> names.find(name))
                    .or(() -> anywhere(name));
            found.ifPresent(column ->
                    standIns.put(name, new Column(ABSENT, column.name(), column.type(), column.form(), true, false)));
            return found;
        });
        asksForValues = condition.tests().anyMatch(test -> test instanceof Condition.Equals);
    }

    private Optional<Column> anywhere(String name) {
        return namesByTable.values().stream()
                .flatMap(names -> names.find(name).stream())
                .findFirst();
    }

    private boolean fits(String name, Column column, Shape shape) {
        try {
            read(shape, asked -> Optional.ofNullable(asked.equals(name) ? column : standIns.get(asked)));
            return true;
        } catch (ApiException otherType) {
            return false;
        }
    }

    private Condition read(Shape shape, Function<String, Optional<Column>> columns) {
        return new ConditionReader(new SearchedTable(shape.name(), columns)).read(json);
    }
}
