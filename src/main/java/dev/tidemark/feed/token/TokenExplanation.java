package dev.tidemark.feed.token;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.log.Mark;
import dev.tidemark.log.token.Scope;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "What a token stands for",
        requiredProperties = {"scope", "version"})
public record TokenExplanation(
        TokenScope scope,
        long version,

        @Schema(description = "The entry that it follows; null if it covers its whole transaction", nullable = true)
        @Nullable
        Integer position,

        @Schema(format = "date-time", nullable = true, description = "Null before the first commit") @Nullable
        String committedAt,

        @Schema(description = "Null if that depends on tables that the token does not name", nullable = true) @Nullable
        Boolean valid,

        @Schema(description = "What a read from this token would answer")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Problem problem) {

    @Schema(
            description = "A token of more than eight tables, or of a scope that is gone, gives only the type",
            requiredProperties = "type")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record TokenScope(
            @Schema(enumeration = {"database", "schema", "tables", "collection"})
            String type,

            List<String> tables,
            @Nullable String schema,
            @Nullable String collection) {}

    /** @param named null if the scope was not recognised, and the token was checked against the whole database */
    static TokenExplanation of(Token token, @Nullable ScopeParameters named, @Nullable ApiException refusal) {
        var kind = token.scope().kind() == Scope.Kind.MANY_TABLES
                ? Scope.Kind.TABLES
                : token.scope().kind();
        String type = kind.name().toLowerCase(Locale.ROOT);
        boolean uncertain = named == null && refusal != null && refusal.code() == ErrorCode.TOKEN_EXPIRED;
        Mark mark = token.mark();
        return new TokenExplanation(
                named == null
                        ? new TokenScope(type, List.of(), null, null)
                        : new TokenScope(type, named.table(), named.schema(), named.collection()),
                mark.version(),
                mark.position().endsVersion() ? null : mark.position().position(),
                mark.committedAtText(),
                uncertain ? null : refusal == null,
                uncertain || refusal == null ? null : refusal.problem());
    }
}
