package dev.tidemark.capture.seal;

import dev.tidemark.capture.schema.Layout;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.key.RowEncoder;
import java.util.List;
import java.util.stream.Stream;

/**
 * How to read the images of one layout as rows of one shape.
 *
 * @param compared the columns that {@code changed} can name, which include secret ones. It must write no values.
 */
record RowCodec(Shape shape, Layout layout, RowEncoder row, RowEncoder key, RowEncoder compared) {
    static RowCodec of(Shape shape, Layout layout) {
        var row = encoder(shape, shape.capturedColumns(), layout);
        var compared = Stream.concat(shape.capturedColumns().stream(), shape.secretColumns().stream())
                .toList();
        return new RowCodec(
                shape,
                layout,
                row,
                encoder(shape, shape.keyColumns(), layout),
                shape.secretColumns().isEmpty() ? row : encoder(shape, compared, layout));
    }

    private static RowEncoder encoder(Shape shape, List<Column> columns, Layout layout) {
        return new RowEncoder(shape, columns, column -> layout.fieldOf(column.name()));
    }

    boolean hasKey() {
        return !shape.keyColumns().isEmpty();
    }

    boolean keepsValues() {
        return shape.capture() == CaptureMode.ROWS;
    }
}
