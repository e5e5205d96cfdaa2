package dev.tidemark.push.receipt;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.problem.ApiException;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.step.Target;
import dev.tidemark.rows.RowWriter;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Turns an applied transaction's answer into what its receipt keeps, and that back into an answer. */
public final class KeptRows {
    private static final int LARGEST_KEPT = 1 << 20;

    private KeptRows() {}

    public static Receipt.KeptRow keep(Target target, PushedRow answer) {
        var shape = target.shape();
        boolean keepsValues = shape.capture() == CaptureMode.ROWS
                && answer.row() != null
                && answer.row().length() <= LARGEST_KEPT;
        return new Receipt.KeptRow(
                answer.mutation(),
                shape.tableId(),
                shape.id(),
                answer.key(),
                keepsValues ? answer.row() : null,
                answer.changed());
    }

    /** The first answer again, as far as the sender may still see it. Where that was not kept, the row as it is now. */
    public static Optional<PushedRow> recall(Target target, Receipt.KeptRow kept) throws SQLException {
        var key = target.keyFrom(kept.shapeId(), kept.key().getBytes(StandardCharsets.UTF_8))
                .orElse(null);
        if (key == null) {
            return Optional.empty();
        }
        var table = target.shape().name();
        String now;
        try {
            now = target.visibleRow(key).orElse(null);
        } catch (ApiException keyOfAnEarlierType) {
            return Optional.empty();
        }
        if (now == null
                || kept.row() == null
                || kept.shapeId() != target.shape().id()) {
            return Optional.of(new PushedRow(kept.mutation(), table, RowWriter.object(key), now, List.of()));
        }
        var visible = RowWriter.members(now.getBytes(StandardCharsets.UTF_8)).keySet();
        var row = RowWriter.members(kept.row().getBytes(StandardCharsets.UTF_8));
        row.keySet().retainAll(visible);
        return Optional.of(new PushedRow(
                kept.mutation(),
                table,
                kept.key(),
                RowWriter.object(row),
                kept.changed().stream().filter(visible::contains).toList()));
    }
}
