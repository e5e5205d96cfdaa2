package dev.tidemark.push.receipt;

import dev.tidemark.push.message.CallResult;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The record that a transaction applied.
 *
 * @param body null if it was erased, so that any body counts as the same
 * @param version null until the transaction is known to be durable
 */
public record Receipt(@Nullable UUID body, @Nullable Long version) {
    /** What a repeat is answered from. Both lists are empty once they were erased or purged. */
    public record KeptAnswer(List<KeptRow> rows, List<CallResult> calls) {}

    /**
     * A mutation's answer, kept for a repeat.
     *
     * @param row null if there was none, or its values are not to be kept
     */
    public record KeptRow(
            int mutation,
            int tableId,
            int shapeId,
            String key,
            @Nullable String row,
            List<String> changed) {}
}
