package dev.tidemark.feed.listing;

import dev.tidemark.log.Op;
import jakarta.ws.rs.QueryParam;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that pick among a range's entries. An entry must match all of them. */
public record FilterParameters(
        @QueryParam("op") @Parameter(description = "Only these operations. May be repeated.")
        List<Op> op,

        @QueryParam("column")
        @Parameter(description = "Only updates that changed this column, also under an earlier name")
        @Nullable
        String column,

        @QueryParam("actor") @Parameter(description = "Only entries with exactly this actor") @Nullable
        String actor,

        @QueryParam("key")
        @Parameter(
                description = "One row's history, with the truncates and resets of its table. A JSON object such as"
                        + " `{\"id\": 7}`, in a scope of one table.")
        @Nullable
        String key) {
    public FilterParameters withoutKey() {
        return new FilterParameters(op, column, actor, null);
    }
}
