package dev.tidemark.rows;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import java.util.List;

/**
 * Which rows and columns of a table to read. The table must have a key.
 *
 * @param columns captured columns, in the order in which rows list them
 */
public record RowQuery(Shape shape, List<Column> columns, RowFilter filter) {
    public static RowQuery whole(Shape shape) {
        return new RowQuery(shape, shape.capturedColumns(), RowFilter.ALL);
    }
}
