package dev.tidemark.rows;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import java.util.List;

/**
 * Which rows and columns of a table to read. The table must have a key.
 *
 * @param columns captured columns, in the order in which rows list them
 * @param marksTooLarge whether a row that the heap cannot hold comes as {@link LiveRow#tooLarge}. Otherwise it is a 413.
 */
public record RowQuery(Shape shape, List<Column> columns, RowFilter filter, boolean marksTooLarge) {
    public RowQuery(Shape shape, List<Column> columns, RowFilter filter) {
        this(shape, columns, filter, false);
    }

    public RowQuery markingTooLarge() {
        return new RowQuery(shape, columns, filter, true);
    }

    public static RowQuery whole(Shape shape) {
        return new RowQuery(shape, shape.capturedColumns(), RowFilter.ALL);
    }
}
