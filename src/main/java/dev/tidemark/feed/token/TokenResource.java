package dev.tidemark.feed.token;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1")
@RolesAllowed("auditor")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Changes")
public class TokenResource {
    /** Which commit near a time is meant. */
    public enum Relation {
        @JsonProperty("atOrBefore")
        AT_OR_BEFORE,
        @JsonProperty("before")
        BEFORE,
        @JsonProperty("atOrAfter")
        AT_OR_AFTER,
        @JsonProperty("after")
        AFTER
    }

    @Schema(
            description = "A position in a scope's log",
            requiredProperties = {"token", "version", "minToken"})
    public record TokenInfo(
            String token,
            long version,

            @Schema(format = "date-time", nullable = true, description = "Null before the first commit") @Nullable
            String committedAt,

            @Schema(description = "The oldest token that is still valid in this scope")
            String minToken) {
        static TokenInfo of(Coverage coverage, Mark mark) {
            return new TokenInfo(
                    coverage.token(mark).toString(),
                    mark.version(),
                    mark.committedAtText(),
                    coverage.token(coverage.horizon()).toString());
        }
    }

    private final Sealer sealer;
    private final Listings listings;
    private final Tokens tokens;

    TokenResource(Sealer sealer, Listings listings, Tokens tokens) {
        this.sealer = sealer;
        this.listings = listings;
        this.tokens = tokens;
    }

    @GET
    @Path("/token")
    @Operation(operationId = "getToken", summary = "Get a token for now, a time or a version")
    @APIResponse(
            responseCode = "200",
            description = "Without at, a token that covers everything committed before this call",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = TokenInfo.class),
                            example = "{\"token\": \"" + Wire.TOKEN + "\", " + Wire.COMMIT
                                    + ", \"minToken\": \"EE3xAYsxAQAAAHqd0Zs\"}"))
    @APIResponse(
            responseCode = "404",
            description = Wire.NOT_TRACKED + " not_found: no commit lies after the time, or has the version.")
    @APIResponse(responseCode = "410", description = "history_incomplete: the time or version lies in purged history")
    public CompletionStage<TokenInfo> get(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @QueryParam("at")
                    @Parameter(description = "ISO 8601 with an offset, a date, or relative like -PT2H")
                    @Nullable
                    String at,
            @QueryParam("relation") @Parameter(description = "Which commit near at; atOrBefore by default") @Nullable
                    Relation relation,
            @QueryParam("version") @Parameter(description = "The token of the end of this transaction") @Nullable
                    Long version) {
        var loop = EventLoop.of(request);
        if (version != null) {
            if (at != null || relation != null) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "version was given with at or relation.",
                        "Give a version or a time.");
            }
            return listings.view(loop, sealer.fresh(), scope, Caller.of(request))
                    .thenCompose(view ->
                            loop.blocking(() -> TokenInfo.of(view.coverage(), tokens.ofVersion(view, version))));
        }
        if (at == null) {
            if (relation != null) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST, "relation was given without at.", "Add at, or leave it out.");
            }
            return listings.view(loop, sealer.fresh(), scope, Caller.of(request))
                    .thenApply(view -> TokenInfo.of(view.coverage(), Mark.of(view.head())));
        }
        Instant time = Times.parse("at", at, Instant.now());
        var nearest = relation == null ? Relation.AT_OR_BEFORE : relation;
        return listings.view(loop, sealer.settled(time.plusNanos(1)), scope, Caller.of(request))
                .thenCompose(view ->
                        loop.blocking(() -> TokenInfo.of(view.coverage(), tokens.nearest(view, time, nearest))));
    }

    @GET
    @Path("/tokens/{token}")
    @Operation(operationId = "explainToken", summary = "Explain a token, and say whether it is still valid")
    @APIResponse(
            responseCode = "200",
            description = "Also for a token that has expired or diverged",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = TokenExplanation.class),
                            example = "{\"scope\": {\"type\": \"tables\", \"tables\": [\"public.orders\"]}, "
                                    + Wire.COMMIT + ", \"position\": null, \"valid\": true}"))
    public TokenExplanation explain(
            @Context RoutingContext request, @PathParam("token") @Parameter(example = Wire.TOKEN) String token) {
        return tokens.explain(Token.parse("This", token), Caller.of(request));
    }
}
