package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Layout;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.key.RowEncoder;

/** How to read the images of one layout as rows of one shape. */
record RowCodec(Shape shape, Layout layout, RowEncoder row, RowEncoder key) {
    static RowCodec of(Shape shape, Layout layout) {
        return new RowCodec(
                shape,
                layout,
                new RowEncoder(shape, shape.capturedColumns(), column -> layout.fieldOf(column.name())),
                new RowEncoder(shape, shape.keyColumns(), column -> layout.fieldOf(column.name())));
    }

    boolean hasKey() {
        return !shape.keyColumns().isEmpty();
    }

    boolean keepsValues() {
        return shape.capture() == CaptureMode.ROWS;
    }
}
