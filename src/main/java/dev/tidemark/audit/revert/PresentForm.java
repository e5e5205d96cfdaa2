package dev.tidemark.audit.revert;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.rows.LiveRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the entries of one shape read in their table's present columns.
 *
 * @param lacking the present columns that rows had then, and whose values the entries cannot give back. A column that
 *     came later is not among them: where its value is unknown, a restored row gets the default.
 */
record PresentForm(Projection projection, List<Column> lacking) {
    /** @param computed the names of the columns that PostgreSQL works out */
    static PresentForm of(Shape logged, Shape present, List<String> computed) {
        var projection = Projection.of(logged, present);
        return new PresentForm(
                projection,
                present.columns().stream()
                        .filter(column ->
                                !column.captured() || projection.unknown().contains(column))
                        .filter(column ->
                                logged.columnById(column.id()).isPresent() && !computed.contains(column.name()))
                        .toList());
    }

    @Nullable
    LiveRow row(byte[] key, byte @Nullable [] image) {
        return image == null ? null : new LiveRow(projection.key(key), projection.row(image));
    }
}
