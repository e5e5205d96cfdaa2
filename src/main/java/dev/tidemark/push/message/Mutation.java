package dev.tidemark.push.message;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.WriteOp;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** One change to one row. The maps hold JSON texts by column name. */
@Schema(requiredProperties = {"table", "op"})
public record Mutation(
        TableName table,
        WriteOp op,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "The row's key. An insert may give it in `values`, or leave it to a default.")
        @JsonDeserialize(contentUsing = RawJson.class)
        @Nullable
        Map<String, String> key,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "The columns to write")
        @JsonDeserialize(contentUsing = RawJson.class)
        @Nullable
        Map<String, String> values,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "What the client saw: for an update each column in `values`, for a delete the row")
        @JsonDeserialize(contentUsing = RawJson.class)
        @Nullable
        Map<String, String> base,

        @Schema(description = "Update or delete the row whatever it holds now")
        boolean force,

        @Schema(description = "For an update: insert the row if it is missing. `base` may then be left out.")
        boolean upsert) {

    public Mutation {
        if (table == null || op == null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A mutation lacks 'table' or 'op'.",
                    "Name the table, and one of insert, update and delete.");
        }
    }

    public Map<String, String> givenKey() {
        return Objects.requireNonNullElse(key, Map.of());
    }

    public Map<String, String> givenValues() {
        return Objects.requireNonNullElse(values, Map.of());
    }

    public Map<String, String> givenBase() {
        return Objects.requireNonNullElse(base, Map.of());
    }
}
