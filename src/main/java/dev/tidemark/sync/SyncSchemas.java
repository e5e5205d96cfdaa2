package dev.tidemark.sync;

import dev.tidemark.db.TableName;
import dev.tidemark.sync.pull.SyncPage;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Describes for OpenAPI what {@link SyncPage#toJson} writes. */
final class SyncSchemas {
    private SyncSchemas() {}

    @Schema(
            name = "SyncPage",
            description = "One page of the sync loop",
            requiredProperties = {"items", "next", "hasMore"})
    record Page(
            List<Item> items,

            @Schema(description = "Send it as `since`. Store it in the same transaction as the items.")
            String next,

            @Schema(description = "False when the client holds its scope as of one commit")
            boolean hasMore,

            @Schema(description = "That commit. Present whenever `hasMore` is false.")
            Long version,

            @Schema(
                    description =
                            "Present if there were later commits before this request. The next call goes on to them.")
            Boolean behind,

            @Schema(description = "Tables of the schema or database that are left out because they have no key")
            List<TableName> tablesWithoutKey) {}

    @Schema(
            name = "SyncItem",
            description = "One step for the client's copy",
            requiredProperties = {"table", "op"})
    record Item(
            TableName table,

            @Schema(
                    description =
                            "`upsert` replaces the row. `delete` removes it if it is there. `clear` empties the table. `alter`, sent only with `features=alter`, applies `drop`, `rename` and `set` to every row, in that order.",
                    enumeration = {"upsert", "delete", "clear", "alter"})
            String op,

            @Schema(
                    description = "Absent from a clear and an alter",
                    type = SchemaType.OBJECT,
                    additionalProperties = Schema.True.class)
            Map<String, Object> key,

            @Schema(
                    description = "Only in an upsert. A column that it lacks is null.",
                    type = SchemaType.OBJECT,
                    additionalProperties = Schema.True.class)
            Map<String, Object> row,

            @Schema(description = "Only in a delete: the row exists, but is too large to send")
            Boolean tooLarge,

            @Schema(description = "Only in an alter: the columns to remove")
            List<String> drop,

            @Schema(description = "Only in an alter: each old name with its new one. All change at once.")
            Map<String, String> rename,

            @Schema(
                    description = "Only in an alter: values that every row gets",
                    type = SchemaType.OBJECT,
                    additionalProperties = Schema.True.class)
            Map<String, Object> set) {}
}
