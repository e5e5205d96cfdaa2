package dev.tidemark.audit.revert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Rows that stand in a revert's way. */
public final class RevertConflict extends ApiException {
    static final int MAX_ROWS = 100;

    private static final int NAMED_IN_DETAIL = 5;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(name = "RevertConflictRow")
    public record Row(
            TableName table,

            @JsonRawValue @Schema(type = SchemaType.OBJECT, implementation = Object.class)
            String key,

            String reason,
            @Nullable List<String> columns) {

        static Row of(RevertStep step, String reason, @Nullable List<String> columns) {
            return new Row(step.shape().name(), new String(step.key(), UTF_8), reason, columns);
        }
    }

    private record Body(String type, String title, int status, ErrorCode code, String detail, List<Row> conflicts) {}

    private final transient List<Row> rows;

    RevertConflict(List<Row> rows) {
        super(
                ErrorCode.CONFLICT,
                rows.stream()
                        .limit(NAMED_IN_DETAIL)
                        .map(row -> row.table() + " " + row.key() + " (" + row.reason() + ")")
                        .collect(Collectors.joining(
                                ", ",
                                "Later changes are in the way: ",
                                rows.size() > NAMED_IN_DETAIL ? " and more." : ".")),
                "Nothing was reverted. Revert those changes first.");
        this.rows = rows;
    }

    public Response toResponse() {
        var problem = problem();
        return Response.status(problem.status())
                .type(Problem.MEDIA_TYPE)
                .entity(StoredJson.write(new Body(
                        problem.type(), problem.title(), problem.status(), problem.code(), problem.detail(), rows)))
                .build();
    }
}
