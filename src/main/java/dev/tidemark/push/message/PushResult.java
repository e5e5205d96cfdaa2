package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import java.util.List;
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

        @Schema(description = "If applied, one for each mutation; for a conflict, the row in conflict")
        List<PushedRow> rows,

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

    public static PushResult applied(String id, @Nullable Long version, List<PushedRow> rows) {
        return new PushResult(id, PushStatus.APPLIED, version, rows, null, null, null);
    }

    public static PushResult conflict(String id, PushConflict conflict, PushedRow row) {
        return new PushResult(
                id,
                PushStatus.CONFLICT,
                null,
                List.of(row),
                conflict,
                null,
                conflict.type().problem());
    }

    public static PushResult rejected(String id, @Nullable String constraint, Problem problem) {
        return new PushResult(id, PushStatus.REJECTED, null, List.of(), null, constraint, problem);
    }

    public static PushResult skipped(String id, String dependency) {
        var problem = Problem.of(
                ErrorCode.CONFLICT, "The transaction " + dependency + " has not applied. Settle that one first.");
        return new PushResult(id, PushStatus.SKIPPED, null, List.of(), null, null, problem);
    }

    public static PushResult retry(String id, Problem problem) {
        return new PushResult(id, PushStatus.RETRY, null, List.of(), null, null, problem);
    }
}
