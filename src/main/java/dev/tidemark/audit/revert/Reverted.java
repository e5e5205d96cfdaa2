package dev.tidemark.audit.revert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Op;
import dev.tidemark.rows.LiveRow;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What a revert did, or would do. */
@Schema(
        description = "What a revert did, or would do",
        requiredProperties = {"reverted", "dryRun", "changes", "total"})
public record Reverted(
        @Schema(description = "The version that was undone") long reverted,
        boolean dryRun,

        @Schema(description = "The new transaction. Null for a dry run, or if nothing changed.") @Nullable
        Long version,

        @Schema(description = "The first 1,000 writes") List<Change> changes,
        @Schema(description = "How many writes there are") int total) {

    @Schema(
            name = "RevertChange",
            description = "One write. An update shows the row as the transaction left and found it.")
    public record Change(
            TableName table,
            Op op,

            @JsonRawValue @Schema(type = SchemaType.OBJECT, implementation = Object.class)
            String key,

            @JsonRawValue @Schema(type = SchemaType.OBJECT, implementation = Object.class) @Nullable
            String before,

            @JsonRawValue @Schema(type = SchemaType.OBJECT, implementation = Object.class) @Nullable
            String after) {

        static Change of(RevertStep step) {
            return new Change(
                    step.shape().name(), step.op(), new String(step.key(), UTF_8), text(step.from()), text(step.to()));
        }

        private static @Nullable String text(@Nullable LiveRow row) {
            return row == null ? null : new String(row.row(), UTF_8);
        }
    }
}
