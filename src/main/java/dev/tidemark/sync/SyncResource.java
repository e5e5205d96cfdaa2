package dev.tidemark.sync;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.auth.Caller;
import dev.tidemark.delivery.live.Delivery;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.live.LiveClients;
import dev.tidemark.sync.live.SyncFollower;
import dev.tidemark.sync.pull.Sync;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.view.SyncRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/sync")
@RolesAllowed({"auditor", "user"})
@Tag(name = "Sync", description = "Keep a copy of tables up to date, online or offline")
@APIResponse(responseCode = "404", description = "not_found: no such collection; table_not_tracked")
@APIResponse(responseCode = "409", description = "conflict: the service's database role cannot read all of a table")
@APIResponse(responseCode = "410", description = "token_expired, token_diverged: drop the copy and start without since")
@APIResponse(responseCode = "413", description = "too_large: params has more than 4096 bytes or 200 values")
@APIResponse(responseCode = "422", description = "key_required: a table that was named has no key")
public class SyncResource {
    private static final String EXAMPLE = "{\"items\": [{\"table\": \"public.todos\", \"op\": \"upsert\","
            + " \"key\": {\"id\": 5}, \"row\": {\"id\": 5, \"title\": \"Buy milk\"}}],"
            + " \"next\": \"E3pQk1cAKgC9\", \"hasMore\": false, \"version\": 42}";

    private final Sync sync;
    private final Sources.Services services;
    private final LiveClients clients;
    private final Delivery delivery;
    private final ObjectMapper json;

    SyncResource(Sync sync, Sources.Services services, LiveClients clients, Delivery delivery, ObjectMapper json) {
        this.sync = sync;
        this.services = services;
        this.clients = clients;
        this.delivery = delivery;
        this.json = json;
    }

    /** What both calls take beside the scope. */
    public record PullParameters(
            @QueryParam("since")
            @Parameter(description = "The last page's `next`. Leave it out to get the existing rows.")
            @Nullable
            String since,

            @QueryParam("limit") @DefaultValue("1000") @Parameter(description = "The most items in a page, up to 50000")
            int limit,

            @QueryParam("claims")
            @Parameter(description = "For admins: see the collection as a user with these claims, a JSON object")
            @Nullable
            String claims,

            @QueryParam("params")
            @Parameter(
                    description =
                            "The values for the collection's subsets: a JSON object of up to 4096 bytes and 200 values. Send it with every call. Changing it sends the difference.")
            @Nullable
            String params,

            @QueryParam("features")
            @Parameter(
                    description =
                            "What the client can apply, separated by commas. `alter`: the item of that name, which spares it a reload. Unknown names are ignored.",
                    example = "alter")
            @Nullable
            String features) {
        boolean has(String feature) {
            return features != null
                    && Stream.of(features.split(",")).map(String::strip).anyMatch(feature::equalsIgnoreCase);
        }
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(operationId = "sync", summary = "Get the existing rows, and from then on what changed")
    @APIResponse(
            responseCode = "200",
            description = "Items to apply in order, and the token to store with them",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SyncSchemas.Page.class),
                            example = EXAMPLE))
    public CompletionStage<byte[]> pull(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @BeanParam PullParameters pull,
            @QueryParam("wait")
                    @DefaultValue("0")
                    @Parameter(description = "Seconds to hold an empty answer until there is something, up to 300")
                    int wait) {
        return delivery.poll(request, follower(request, scope, pull, pull.since()), wait);
    }

    @GET
    @Path("/stream")
    @Operation(operationId = "streamSync", summary = "Get the pages of the sync loop as server-sent events")
    @Parameter(
            name = "Last-Event-ID",
            in = ParameterIn.HEADER,
            description = "The last event's id, which takes the place of `since`",
            schema = @Schema(type = SchemaType.STRING))
    @APIResponse(
            responseCode = "200",
            description =
                    "Each event's data is a SyncPage and its id that page's `next`. An error is a last event named `problem`.",
            content =
                    @Content(
                            mediaType = MediaType.SERVER_SENT_EVENTS,
                            schema = @Schema(type = SchemaType.STRING),
                            example = "id: E3pQk1cAKgC9\ndata: " + EXAMPLE + "\n\n"))
    public CompletionStage<@Nullable Void> stream(
            @Context RoutingContext request, @BeanParam ScopeParameters scope, @BeanParam PullParameters pull) {
        return delivery.stream(request, follower(request, scope, pull, Delivery.resumeToken(request, pull.since())));
    }

    private SyncFollower follower(
            RoutingContext request, ScopeParameters scope, PullParameters pull, @Nullable String since) {
        var claims = pull.claims() == null ? null : parseClaims(pull.claims());
        var wanted = new SyncRequest(
                Caller.of(request),
                scope,
                pull.limit(),
                claims,
                Params.parse(pull.params()),
                null,
                false,
                pull.has("alter"));
        return new SyncFollower(sync, services, clients, wanted, since, EventLoop.of(request));
    }

    private Map<String, Object> parseClaims(String text) {
        try {
            var claims = json.readValue(text, new TypeReference<Map<String, Object>>() {});
            if (claims == null) {
                throw notClaims();
            }
            return claims;
        } catch (JsonProcessingException malformed) {
            throw notClaims();
        }
    }

    private static ApiException notClaims() {
        return new ApiException(
                ErrorCode.INVALID_REQUEST, "claims is not a JSON object.", "Send one such as {\"sub\": \"user-17\"}.");
    }
}
