package dev.tidemark.rules.admin;

import dev.tidemark.db.TableName;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "How a collection's tables refer to each other, under the names that devices use",
        requiredProperties = "tables")
public record CollectionTables(List<TableKeys> tables) {
    @Schema(requiredProperties = {"table", "key", "references"})
    public record TableKeys(
            TableName table,
            List<String> key,

            @Schema(
                    description =
                            "The foreign keys from columns that the caller gets to the key of a table of the collection")
            List<TableReference> references) {}

    @Schema(requiredProperties = {"columns", "table", "key"})
    public record TableReference(
            @Schema(description = "In the order of `key`") List<String> columns, TableName table, List<String> key) {}
}
