package dev.tidemark.rules.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.rules.WriteOp;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "A collection under its tables' and columns' present names",
        requiredProperties = {"name", "tables", "warnings"})
public record CollectionDescription(
        String name,
        List<CollectionTable> tables,

        @Schema(description = "Rules that work but cannot use an index")
        List<String> warnings) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(requiredProperties = {"table", "where", "write", "key", "fields"})
    public record CollectionTable(
            TableName table,

            @Schema(implementation = Object.class, description = CollectionRequest.CONDITION)
            JsonNode where,

            @Nullable List<String> columns,
            List<WriteOp> write,
            @Nullable List<String> writeColumns,
            @Schema(implementation = Object.class) @Nullable JsonNode writeWhere,
            List<String> key,

            @Schema(description = "The members of a row as users get it")
            List<CollectionField> fields,

            @Schema(description = "Present if the rule no longer holds, so that users have no access: says why")
            @Nullable
            String problem) {}

    @Schema(requiredProperties = {"name", "type", "form", "nullable", "hasDefault", "writable"})
    public record CollectionField(
            String name,
            @Schema(description = "The SQL type") String type,

            @Schema(
                    implementation = Object.class,
                    description = "What decides the JSON form: `kind`, with `element` for an array and `fields` for"
                            + " a composite")
            JsonNode form,

            boolean nullable,
            boolean hasDefault,
            boolean writable) {}
}
