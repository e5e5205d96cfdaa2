package dev.tidemark.audit.past;

import dev.tidemark.catalog.Shape;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.log.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A page of past rows, while it fills and once it is done. */
public final class RowPage {
    private final PageSize size;
    private final BiPredicate<Shape, PastRow> wanted;
    private List<PastRow> rows = new ArrayList<>();
    private long bytes;
    private boolean finished;
    private @Nullable Shape shape;
    RowCursor cursor;

    RowPage(RowCursor cursor, int limit, long maxBytes, BiPredicate<Shape, PastRow> wanted) {
        this.wanted = wanted;
        this.cursor = cursor;
        size = new PageSize(limit, maxBytes);
    }

    public List<PastRow> rows() {
        return rows;
    }

    /** The table's name and columns at the moment. */
    public Shape shape() {
        return Objects.requireNonNull(shape);
    }

    public Mark moment() {
        return cursor.moment();
    }

    public Optional<RowCursor> next() {
        return finished ? Optional.empty() : Optional.of(cursor);
    }

    void describe(Shape columns) {
        shape = columns;
    }

    void add(PastRow row) {
        if (wanted.test(shape(), row)) {
            rows.add(row);
            bytes += row.size();
        }
    }

    void reorder(List<Integer> indexes) {
        rows = indexes.stream().map(rows::get).toList();
    }

    void finish() {
        finished = true;
    }

    boolean isFull() {
        return room() == 0;
    }

    int room() {
        return size.room(rows.size(), bytes);
    }

    long bytesLeft() {
        return size.bytes() - bytes;
    }
}
