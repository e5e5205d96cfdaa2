package dev.tidemark.push.message;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** One change to one row, or a call of a function. The maps hold JSON texts by column name. */
@Schema(requiredProperties = "op")
public record Mutation(
        @Schema(description = "Required, except for a call") @Nullable
        TableName table,

        MutationOp op,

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
        boolean upsert,

        @Schema(
                description =
                        "On an insert, the client's name for the new row. On an update or delete, that row in place of `key`.")
        @Nullable
        String ref,

        @Schema(description = "Columns or arguments that get the key of a row, each with that row's `ref`") @Nullable
        Map<String, String> refs,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "For an update: amounts to add to number columns. They need no `base`.")
        @JsonDeserialize(contentUsing = RawJson.class)
        @Nullable
        Map<String, String> add,

        @Schema(description = "For a call: one of the collection's functions") @Nullable
        TableName function,

        @Schema(
                implementation = Object.class,
                type = SchemaType.OBJECT,
                additionalProperties = Schema.True.class,
                description = "For a call: its arguments by name")
        @JsonDeserialize(contentUsing = RawJson.class)
        @Nullable
        Map<String, String> args) {

    public Mutation {
        if (op == null || (op == MutationOp.CALL ? function : table) == null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A mutation lacks 'op', 'table' or 'function'.",
                    "Name a table with one of insert, update and delete, or a function with call.");
        }
        if (ref != null) {
            PushRequest.requireId("A mutation's 'ref'", ref);
        }
        if (refs != null) {
            refs.forEach((name, target) -> PushRequest.requireId("The ref for \"" + name + "\"", target));
        }
    }

    public static Mutation of(
            TableName table,
            MutationOp op,
            Map<String, String> key,
            Map<String, String> values,
            Map<String, String> base) {
        return new Mutation(table, op, key, values, base, false, false, null, null, null, null, null);
    }

    /** The table, or for a call the function. */
    public TableName subject() {
        return Objects.requireNonNull(op == MutationOp.CALL ? function : table);
    }

    /** The name that this mutation gives to a new row, if any. */
    public @Nullable String madeRef() {
        return op == MutationOp.INSERT ? ref : null;
    }

    /** The new rows that this mutation needs. */
    public Stream<String> usedRefs() {
        return Stream.concat(Stream.ofNullable(op == MutationOp.INSERT ? null : ref), givenRefs().values().stream());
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

    public Map<String, String> givenRefs() {
        return Objects.requireNonNullElse(refs, Map.of());
    }

    public Map<String, String> givenAdd() {
        return Objects.requireNonNullElse(add, Map.of());
    }

    public Map<String, String> givenArgs() {
        return Objects.requireNonNullElse(args, Map.of());
    }
}
