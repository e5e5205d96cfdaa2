package dev.tidemark.compat;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.delivery.page.LargePageWriter.LargePage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.condition.Params;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/watermelondb/{collection}")
@RolesAllowed({"user", "admin"})
@Tag(name = "WatermelonDB", description = "WatermelonDB's sync protocol over a collection")
@APIResponse(responseCode = "404", description = "not_found: no collection has this name")
@APIResponse(responseCode = "413", description = "too_large: more than one request can carry")
@APIResponse(responseCode = "422", description = "key_required: a table's key has several columns")
public class WatermelonResource {
    private static final String CHANGES = """
            {"todos": {"created": [], "updated": [{"id": "a1", "title": "Buy milk"}], "deleted": ["b2"]}}""";
    private static final Set<String> ABSENT = Set.of("null", "undefined", "0");

    private final Sealer sealer;
    private final CollectionCache collections;
    private final MelonPull pull;
    private final MelonPush push;

    WatermelonResource(Sealer sealer, CollectionCache collections, MelonPull pull, MelonPush push) {
        this.sealer = sealer;
        this.collections = collections;
        this.pull = pull;
        this.push = push;
    }

    /** Describes for OpenAPI what {@link MelonChanges#drain} writes. */
    @Schema(
            description = "What pullChanges returns",
            requiredProperties = {"changes", "timestamp", "experimentalStrategy"})
    record WatermelonPull(
            Map<String, MelonTableChanges> changes,

            @Schema(description = "Names this position. Do not read it as a time.")
            long timestamp,

            @Schema(implementation = Object.class, description = "Names the tables that are sent whole")
            Object experimentalStrategy) {}

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(operationId = "pullWatermelon", summary = "Answer WatermelonDB's pullChanges")
    @APIResponse(
            responseCode = "200",
            description = "Every change since the position, or every row if it is unknown or too old",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = WatermelonPull.class),
                            example = "{\"timestamp\": 1798882200123456, \"changes\": " + CHANGES
                                    + ", \"experimentalStrategy\": {\"default\": \"incremental\", \"override\": {}}}"))
    @APIResponse(
            responseCode = "409",
            description = "conflict: a table or column has a name that WatermelonDB cannot use")
    public LargePage pull(
            @Context RoutingContext request,
            @PathParam("collection") @Parameter(example = "app") String name,
            @QueryParam("last_pulled_at") @Parameter(description = "The last pull's `timestamp`, or `null`") @Nullable
                    String lastPulledAt,
            @QueryParam("schema_version") @Parameter(description = "Part of the protocol; it changes nothing") @Nullable
                    String schemaVersion,
            @QueryParam("migration") @Parameter(description = "Anything but `null` sends every row again") @Nullable
                    String migration,
            @QueryParam("text") @Parameter(description = "`table.column` of a number or time to send as a string")
                    List<String> asText,
            @QueryParam("params")
                    @Parameter(description = "The values for the collection's subsets, as for /v1/sync")
                    @Nullable
                    String params) {
        var caller = Caller.of(request);
        var head = sealer.awaitFresh();
        var collection = collections.await(head).require(name);
        // Refuses tables and columns that WatermelonDB could not tell apart.
        MelonTables.of(collection, caller);
        var values = MelonValues.of(collection, asText);
        var tableNames = collection.tableIds().stream()
                .flatMap(id -> head.catalog().byId(id).stream())
                .map(table -> table.name().name())
                .toList();
        Long stamp = stamp(lastPulledAt);
        var answer = pull.pull(
                caller, collection, Params.parse(params), tableNames, isAbsent(migration) ? stamp : null, values);
        try (var changes = answer.changes()) {
            return new LargePage(changes.drain(answer.timestamp()), request);
        }
    }

    @POST
    @Operation(operationId = "pushWatermelon", summary = "Apply the changes of WatermelonDB's pushChanges, all or none")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = CHANGES))
    @APIResponse(responseCode = "204", description = "Applied")
    @APIResponse(
            responseCode = "409",
            description = "conflict: a record changed after the last pull; synchronize again")
    public void push(
            @Context SecurityContext security,
            @PathParam("collection") @Parameter(example = "app") String name,
            @QueryParam("last_pulled_at")
                    @Parameter(required = true, description = "The last pull's `timestamp`")
                    @Nullable
                    String lastPulledAt,
            @Nullable Map<String, MelonTableChanges> changes) {
        Long stamp = stamp(lastPulledAt);
        if (stamp == null || changes == null || changes.containsValue(null)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "last_pulled_at or the changes are missing.",
                    "Send both as pushChanges gets them.");
        }
        push.push(Caller.of(security), collections.await(sealer.awaitFresh()).require(name), stamp, changes);
    }

    private static @Nullable Long stamp(@Nullable String text) {
        try {
            return text == null || isAbsent(text) ? null : Long.valueOf(text.strip());
        } catch (NumberFormatException malformed) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "last_pulled_at is not a whole number.",
                    "Send the last pull's timestamp.");
        }
    }

    /** Apps put JavaScript's values into the URL as they are. */
    private static boolean isAbsent(@Nullable String text) {
        return text == null || ABSENT.contains(text.strip());
    }
}
