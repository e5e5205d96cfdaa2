package dev.tidemark.audit.erase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What to erase from one row's history. */
@Schema(requiredProperties = {"table", "key"})
public record ErasureRequest(
        TableName table,

        @Schema(type = SchemaType.OBJECT, implementation = Object.class, description = "Any key that the row has had")
        JsonNode key,

        @Schema(description = "`key` is what the row had before this version, whose schema change rewrote key values")
        @Nullable
        Long keyBeforeVersion,

        @Schema(description = "Present or former column names. A key column implies `eraseKey`.") @Nullable
        List<String> columns,

        @Schema(description = "Every column outside the key, dropped ones included") @Nullable
        Boolean allColumns,

        @Schema(description = "The key too. The row must have been deleted.") @Nullable
        Boolean eraseKey,

        @Schema(description = "The actor of the row's entries") @Nullable
        Boolean eraseActor,

        @Schema(description = "The context of the row's entries") @Nullable
        Boolean eraseContext) {

    private static final String EXAMPLE =
            "Send {\"table\": \"customers\", \"key\": {\"id\": 7}, \"columns\": [\"email\"]}.";

    public ErasureRequest {
        if (table == null || key == null || key.isNull()) {
            throw invalid("An erasure needs a table and a key.");
        }
        if (keyBeforeVersion != null && keyBeforeVersion < 1) {
            throw invalid("keyBeforeVersion was " + keyBeforeVersion + ", and versions start at 1.");
        }
        if (columns != null && columns.stream().anyMatch(Objects::isNull)) {
            throw invalid("columns holds null.");
        }
        if ((columns == null || columns.isEmpty())
                && Stream.of(allColumns, eraseKey, eraseActor, eraseContext).noneMatch(Boolean.TRUE::equals)) {
            throw invalid("The request names nothing to erase.");
        }
    }

    long keyBefore() {
        return Objects.requireNonNullElse(keyBeforeVersion, Long.MAX_VALUE);
    }

    public static ApiException invalid(String what) {
        return new ApiException(ErrorCode.INVALID_REQUEST, what, EXAMPLE);
    }
}
