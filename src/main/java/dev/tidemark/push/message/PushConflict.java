package dev.tidemark.push.message;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "The first mutation that met a row other than the one it expected",
        requiredProperties = {"mutation", "type", "columns"})
public record PushConflict(
        @Schema(description = "The mutation's index in its transaction")
        int mutation,

        ConflictType type,

        @Schema(description = "For `changed`, the columns that somebody else changed")
        List<String> columns) {

    public enum ConflictType {
        @JsonProperty("changed")
        CHANGED("The row changed after the client read it.", "Merge with the server's row, or use \"force\"."),
        @JsonProperty("exists")
        EXISTS("A row with this key exists.", "Update that row, or use another key."),
        @JsonProperty("missing")
        MISSING("The row is gone, or no longer visible.", "Insert it again, or drop the edit.");

        private final String what;
        private final String remedy;

        ConflictType(String what, String remedy) {
            this.what = what;
            this.remedy = remedy;
        }

        Problem problem() {
            return Problem.of(ErrorCode.CONFLICT, what + " " + remedy);
        }
    }
}
