package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(
        description = "What became of one transaction",
        requiredProperties = {"id", "status", "rows"})
public record PushResult(
        String id,
        PushStatus status,

        @Schema(description = "If applied: a pull that reaches this version includes the transaction") @Nullable
        Long version,

        @Schema(description = "If applied, one for each mutation but calls; for a conflict, the row in conflict")
        List<PushedRow> rows,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "If applied: for each `ref` that its inserts gave, the new row's key")
        @JsonRawValue
        @Nullable
        String refs,

        @Schema(description = "If applied: what its calls returned") @Nullable
        List<CallResult> calls,

        @Nullable PushConflict conflict,

        @Schema(description = "If a constraint rejected the transaction, its name") @Nullable
        String constraint,

        @Nullable Problem problem) {

    public enum PushStatus {
        @JsonProperty("applied")
        APPLIED,
        @JsonProperty("conflict")
        CONFLICT,
        @JsonProperty("rejected")
        REJECTED,
        @JsonProperty("skipped")
        SKIPPED,
        @JsonProperty("retry")
        RETRY
    }

    public static PushResult applied(String id, List<PushedRow> rows, @Nullable String refs, List<CallResult> calls) {
        return new PushResult(
                id, PushStatus.APPLIED, null, rows, refs, calls.isEmpty() ? null : calls, null, null, null);
    }

    public static PushResult conflict(String id, PushConflict conflict, PushedRow row) {
        return new PushResult(
                id,
                PushStatus.CONFLICT,
                null,
                List.of(row),
                null,
                null,
                conflict,
                null,
                conflict.type().problem());
    }

    public static PushResult rejected(String id, @Nullable String constraint, Problem problem) {
        return new PushResult(id, PushStatus.REJECTED, null, List.of(), null, null, null, constraint, problem);
    }

    /** Takes what has not applied, as the subject of a sentence. */
    public static PushResult skipped(String id, String dependency) {
        var problem = Problem.of(ErrorCode.CONFLICT, dependency + " has not applied. Settle that one first.");
        return new PushResult(id, PushStatus.SKIPPED, null, List.of(), null, null, null, null, problem);
    }

    public static PushResult retry(String id, Problem problem) {
        return new PushResult(id, PushStatus.RETRY, null, List.of(), null, null, null, null, problem);
    }

    public PushResult at(@Nullable Long reached) {
        return new PushResult(id, status, reached, rows, refs, calls, conflict, constraint, problem);
    }
}
