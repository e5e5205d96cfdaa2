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
        requiredProperties = {"name", "tables", "functions", "warnings"})
public record CollectionDescription(
        String name,
        List<CollectionTable> tables,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String runAs,
        List<TableName> functions,

        @Schema(
                description =
                        "Rules that cannot use an index, params that probe a hidden column, and a missing role or function")
        List<String> warnings) {
    /** The shortest request that saves it as it is. */
    CollectionRequest toRequest() {
        var grants = tables.stream()
                .map(rule -> new CollectionRequest.TableGrant(
                        rule.table(),
                        rule.where(),
                        rule.subset(),
                        rule.columns(),
                        rule.history() ? Boolean.TRUE : null,
                        rule.write().isEmpty() ? null : rule.write(),
                        rule.writeColumns(),
                        rule.writeWhere(),
                        rule.check()))
                .toList();
        return new CollectionRequest(grants, runAs, functions.isEmpty() ? null : functions);
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    @Schema(requiredProperties = {"table", "where", "columns", "history", "write", "key", "fields"})
    public record CollectionTable(
            TableName table,

            @Schema(implementation = Object.class, description = CollectionRequest.CONDITION)
            JsonNode where,

            @Schema(implementation = Object.class) @Nullable JsonNode subset,

            @Schema(implementation = Object.class, description = CollectionRequest.COLUMNS)
            JsonNode columns,

            boolean history,
            List<WriteOp> write,
            @Nullable List<String> writeColumns,
            @Schema(implementation = Object.class) @Nullable JsonNode writeWhere,
            @Schema(implementation = Object.class) @Nullable JsonNode check,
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
