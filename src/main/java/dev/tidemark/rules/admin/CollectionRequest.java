package dev.tidemark.rules.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.WriteOp;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What end users may read and write", requiredProperties = "tables")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CollectionRequest(
        @Schema(description = "A table may be listed several times. The first rule that a row meets decides.")
        List<TableGrant> tables,

        @Schema(
                description =
                        "The database role that pushes run as, so that its grants and row-level security apply too")
        @Nullable
        String runAs,

        @Schema(description = "The SQL functions that devices may call") @Nullable
        List<TableName> functions) {
    static final String CONDITION =
            "`\"all\"`, or an object of column names to tests, which must all hold. The tests are"
                    + " `equals`, `claim`, `lt`, `lte`, `gt`, `gte`, `not` and `in` (with `table`, `column` and `where`)."
                    + " Beside the columns may stand `anyOf`, `allOf`, `not`, `claims` and `exists`.";
    static final String COLUMNS = "The columns that a user sees beside the key: a list, an object of the names that"
            + " devices use to columns, or `\"all\"`, which takes later ones too.";
    private static final int MAX_TABLES = 200;
    private static final int MAX_FUNCTIONS = 200;
    private static final Set<String> OFF_LIMITS = Set.of("pg_catalog", "tidemark");

    public CollectionRequest {
        if (tables == null || tables.isEmpty() || tables.stream().anyMatch(Objects::isNull)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "'tables' is missing, empty or holds null.",
                    "List at least one {\"table\", \"where\"}.");
        }
        if (tables.size() > MAX_TABLES) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE, "A collection has at most " + MAX_TABLES + " rules.", "Split it.");
        }
        if (functions != null && functions.size() > MAX_FUNCTIONS) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE, "A collection has at most " + MAX_FUNCTIONS + " functions.", "Split it.");
        }
        if (functions != null
                && functions.stream().anyMatch(name -> name == null || OFF_LIMITS.contains(name.schema()))) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "'functions' holds null, or a function of PostgreSQL's or Tidemark's own.",
                    "List only the application's functions.");
        }
        if (runAs != null && (runAs.isBlank() || runAs.contains("\0"))) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "'runAs' is no role's name.", "Name a role, or leave it out.");
        }
        runAs = runAs == null ? null : runAs.strip();
    }

    List<TableName> givenFunctions() {
        return functions == null ? List.of() : functions.stream().distinct().toList();
    }

    @Schema(requiredProperties = {"table", "where"})
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record TableGrant(
            TableName table,

            @Schema(implementation = Object.class, description = "The rows that a user sees: " + CONDITION)
            JsonNode where,

            @Schema(
                    implementation = Object.class,
                    description = "Narrows `where` to what a device wants now. A value may be `{\"param\": name}`.")
            @Nullable
            JsonNode subset,

            @Schema(implementation = Object.class, description = COLUMNS + " Default: those that the table has now.")
            @Nullable
            JsonNode columns,

            @Schema(description = "Whether a user may read the history of a row that this rule shows") @Nullable
            Boolean history,

            @Schema(description = "What a user may push. Default: nothing.") @Nullable
            List<WriteOp> write,

            @Schema(description = "The columns that a user may write. Default: the visible ones.") @Nullable
            List<String> writeColumns,

            @Schema(
                    implementation = Object.class,
                    description = "Narrows the rows that a user may write: a condition, or one each for"
                            + " `insert`, `update` and `delete`")
            @Nullable
            JsonNode writeWhere,

            @Schema(
                    implementation = Object.class,
                    description = "What a row must meet after a write, in place of `where` and `writeWhere`")
            @Nullable
            JsonNode check) {

        public TableGrant {
            if (table == null || where == null || where.isNull()) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "Each of 'tables' needs 'table' and 'where'.",
                        "To give every user every row, say \"where\": \"all\".");
            }
            if (Stream.of(write, writeColumns)
                    .anyMatch(list -> list != null && list.stream().anyMatch(Objects::isNull))) {
                throw new ApiException(ErrorCode.INVALID_REQUEST, "A list of " + table + " holds null.", "Remove it.");
            }
            subset = given(subset);
            columns = given(columns);
            writeWhere = given(writeWhere);
            check = given(check);
        }

        TableGrant withColumns(JsonNode listed) {
            return new TableGrant(table, where, subset, listed, history, write, writeColumns, writeWhere, check);
        }

        private static @Nullable JsonNode given(@Nullable JsonNode json) {
            return json == null || json.isNull() ? null : json;
        }
    }
}
