package dev.tidemark.feed.listing;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that name a scope, as a {@code @BeanParam}. */
public record ScopeParameters(
        @QueryParam("table") @Parameter(description = "A table's name in SQL syntax. May be repeated.")
        List<String> table,

        @QueryParam("schema") @Parameter(description = "The tracked tables that are in this schema now") @Nullable
        String schema,

        @QueryParam("collection") @Parameter(description = "The tables of this collection") @Nullable
        String collection) {

    /** Refuses more than one kind of scope. */
    public ScopeParameters requireOneKind() {
        if ((table.isEmpty() ? 0 : 1) + (schema == null ? 0 : 1) + (collection == null ? 0 : 1) > 1) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "More than one of table, schema and collection was given.",
                    "Give one of them, or none for the whole database.");
        }
        return this;
    }
}
