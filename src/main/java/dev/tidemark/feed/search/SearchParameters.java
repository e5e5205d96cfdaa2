package dev.tidemark.feed.search;

import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jspecify.annotations.Nullable;

/** The query parameters that look into entries, as a {@code @BeanParam}. An entry must match all of them. */
public record SearchParameters(
        @QueryParam("where")
        @Parameter(
                description = "Only entries whose old or new row meets this condition. " + SearchParameters.CONDITION)
        @Nullable
        String where,

        @QueryParam("search")
        @Parameter(
                description =
                        "Only entries with this text in a value, the key, the actor or the context, in any letter case")
        @Nullable
        String search,

        @QueryParam("context") @Parameter(description = "Only entries whose context contains this JSON") @Nullable
        String context,

        @QueryParam("dbUser") @Parameter(description = "Only entries of exactly this database login") @Nullable
        String dbUser) {

    public static final String CONDITION = "JSON in the language of collections, such as `{\"price\": {\"gt\": 100}}`.";
    public static final String SEARCHED_TO = "Only in a search that has more: the commit time that it has got to";
    public static final SearchParameters NONE = new SearchParameters(null, null, null, null);

    public boolean isEmpty() {
        return equals(NONE);
    }
}
