package dev.tidemark.feed.changes;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Departure;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Matches the updates that changed one column, whatever it was called at the time. */
final class ColumnFilter implements Predicate<Entry> {
    /** The column's id in each table that has it. */
    private final Map<Integer, Integer> columnIds;

    private final List<String> names;

    private ColumnFilter(Map<Integer, Integer> columnIds, List<String> names) {
        this.columnIds = columnIds;
        this.names = names;
    }

    /** The name is taken as entries spell it, or else as SQL would read it. Today's columns come before former ones. */
    static ColumnFilter of(String name, Coverage coverage, Shapes shapes, Connection connection) throws SQLException {
        List<Shape> known =
                new ArrayList<>(coverage.tables().stream().map(Table::shape).toList());
        for (Departure departure : coverage.departed().values()) {
            shapes.history(connection, departure.tableId()).stream()
                    .filter(since ->
                            departure.mark().position().isAfter(new Position(since.version(), since.position())))
                    .map(Shapes.Since::shape)
                    .filter(shape -> coverage.grants(shape.tableId(), shape.name()))
                    .forEach(known::add);
        }
        var found = find(name, known);
        if (found.isEmpty()) {
            for (Table table : coverage.tables()) {
                shapes.history(connection, table.id()).stream()
                        .map(Shapes.Since::shape)
                        .filter(shape -> coverage.grants(shape.tableId(), shape.name()))
                        .forEach(known::add);
            }
            found = find(name, known);
        }
        if (found.isEmpty()) {
            found = find(Identifier.parse(name), known);
        }
        if (found.isEmpty()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "No table in this scope has a captured column named '" + name + "'.",
                    "Check the name against GET /v1/tables.");
        }
        return new ColumnFilter(found, Shapes.namesOf(connection, found));
    }

    /** Every name that the column has had, in any of the tables. */
    List<String> names() {
        return names;
    }

    @Override
    public boolean test(Entry entry) {
        Integer columnId = columnIds.get(entry.tableId());
        return columnId != null && entry.changedColumnIds().contains(columnId);
    }

    private static Map<Integer, Integer> find(String name, List<Shape> shapes) {
        var found = new HashMap<Integer, Integer>();
        for (Shape shape : shapes) {
            shape.column(name)
                    .filter(column -> column.captured() || shape.secretColumns().contains(column))
                    .ifPresent(column -> found.put(shape.tableId(), column.id()));
        }
        return found;
    }
}
