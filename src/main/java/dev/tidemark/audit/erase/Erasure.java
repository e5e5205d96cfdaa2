package dev.tidemark.audit.erase;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What an erasure did, or in a dry run would do. */
@Schema(
        description = "What an erasure did, or in a dry run would do",
        requiredProperties = {
            "at",
            "dryRun",
            "erased",
            "entries",
            "bareUpdates",
            "tables",
            "live",
            "keysWithoutHistory",
            "warnings"
        })
public record Erasure(
        @Schema(description = "The first table's record in the hash chain. Null in a dry run.") @Nullable
        Long id,

        Instant at,
        boolean dryRun,

        @Schema(description = "Null if only an actor was given") @Nullable
        TableName table,

        @Schema(description = "What was found and erased: column names, `$key`, `$actor`, `$context`")
        List<String> erased,

        @Schema(description = "How many log entries held some of that")
        long entries,

        @Schema(
                description =
                        "How many of those are updates that changed nothing else, and so show that an erased column changed")
        long bareUpdates,

        List<Part> tables,

        @Schema(
                description =
                        "Whether a row in the database still has a value in an erased column, which its next write would log again."
                                + " Null if a table could not be read.")
        @Nullable
        Boolean stillLive,

        @Schema(description = "The first 100 such rows") List<LiveValue> live,

        @Schema(
                type = SchemaType.ARRAY,
                implementation = Object.class,
                description = "The given keys that no entry has: mistyped, purged, erased before or never changed")
        List<JsonNode> keysWithoutHistory,

        @Schema(description = "In a dry run: what the erasure may not reach, for which it would answer 409")
        List<String> warnings) {

    @Schema(
            name = "ErasedTable",
            description = "One table's part in an erasure",
            requiredProperties = {"rows", "entries", "erased"})
    public record Part(
            @Schema(description = "Its record in the hash chain. Keep it, to tell it from a forged one.") @Nullable
            Long id,

            @Schema(description = "Null for an actor's schema changes, of whichever table") @Nullable
            TableName table,

            @Schema(description = "How many keys of the named and related rows have entries")
            long rows,

            long entries,
            List<String> erased) {}

    @Schema(
            description = "A row in the database whose erased columns are not null",
            requiredProperties = {"table", "key", "columns"})
    public record LiveValue(
            TableName table,

            @Schema(type = SchemaType.OBJECT, implementation = Object.class) @JsonRawValue
            String key,

            List<String> columns) {}
}
