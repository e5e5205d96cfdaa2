package dev.tidemark.rules.admin;

import dev.tidemark.db.TableName;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description = "A collection's tables and how they refer to each other, under the names that devices use",
        requiredProperties = "tables")
public record CollectionTables(List<TableKeys> tables) {
    @Schema(requiredProperties = {"table", "key", "columns", "references"})
    public record TableKeys(
            TableName table,
            List<String> key,

            @Schema(description = "The columns that the caller's claims can get, in table order")
            List<TableColumn> columns,

            @Schema(
                    description =
                            "The foreign keys from columns that the caller gets to the key of a table of the collection")
            List<TableReference> references) {}

    @Schema(requiredProperties = {"name", "kind"})
    public record TableColumn(
            String name,

            @Schema(
                    description =
                            "What decides the JSON form, such as `bool`, `int4`, `int8`, `numeric`, `float8`, `json`, `array` or `text`")
            String kind) {}

    @Schema(requiredProperties = {"columns", "table", "key"})
    public record TableReference(
            @Schema(description = "In the order of `key`") List<String> columns, TableName table, List<String> key) {}
}
