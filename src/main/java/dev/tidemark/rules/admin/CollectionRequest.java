package dev.tidemark.rules.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.WriteOp;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What end users may read and write", requiredProperties = "tables")
public record CollectionRequest(List<TableGrant> tables) {
    static final String CONDITION = "`\"all\"`, or an object of column names to tests, which must all hold. A test is "
            + "`{\"claim\": name}`, `{\"equals\": value}` or `{\"in\": {table, column, where}}`. "
            + "`\"anyOf\": [condition, ...]` gives or.";
    private static final int MAX_TABLES = 200;

    public CollectionRequest {
        if (tables == null || tables.isEmpty() || tables.stream().anyMatch(Objects::isNull)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "'tables' is missing, empty or holds null.",
                    "List at least one {\"table\", \"where\"}.");
        }
        if (tables.size() > MAX_TABLES) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE, "A collection has at most " + MAX_TABLES + " tables.", "Split it.");
        }
    }

    @Schema(requiredProperties = {"table", "where"})
    public record TableGrant(
            TableName table,

            @Schema(implementation = Object.class, description = "The rows that a user sees: " + CONDITION)
            JsonNode where,

            @Schema(description = "The columns that a user sees beside the key. Default: all, later ones included.")
            @Nullable
            List<String> columns,

            @Schema(description = "What a user may push. Default: nothing.") @Nullable
            List<WriteOp> write,

            @Schema(description = "The columns that a user may write. Default: the visible ones.") @Nullable
            List<String> writeColumns,

            @Schema(implementation = Object.class, description = "Narrows the rows that a user may write; as `where`")
            @Nullable
            JsonNode writeWhere) {

        public TableGrant {
            if (table == null || where == null || where.isNull()) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "Each of 'tables' needs 'table' and 'where'.",
                        "To give every user every row, say \"where\": \"all\".");
            }
            if (Stream.of(columns, write, writeColumns)
                    .anyMatch(list -> list != null && list.stream().anyMatch(Objects::isNull))) {
                throw new ApiException(ErrorCode.INVALID_REQUEST, "A list of " + table + " holds null.", "Remove it.");
            }
            writeWhere = writeWhere == null || writeWhere.isNull() ? null : writeWhere;
        }
    }
}
