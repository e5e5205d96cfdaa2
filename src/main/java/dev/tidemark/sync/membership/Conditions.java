package dev.tidemark.sync.membership;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.condition.Condition;
import java.util.List;
import java.util.stream.Stream;

/** Brings a rule's condition together with a table's columns. */
public final class Conditions {
    private Conditions() {}

    public static RowQuery query(Shape shape, List<Column> columns, Condition where) {
        var sql = where.sql(RowFilter.ALIAS);
        return new RowQuery(shape, columns, new RowFilter(sql.text(), sql.params()));
    }

    public static Stream<Column> testedColumns(Shape shape, Condition where) {
        return where.columnIds().flatMap(id -> shape.columnById(id).stream());
    }
}
