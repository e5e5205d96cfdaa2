package dev.tidemark.subscription;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.problem.ApiException;
import dev.tidemark.subscription.courier.Dispatcher;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Subscription;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/subscriptions")
@RolesAllowed("admin")
@Tag(name = "Subscriptions", description = "Changes delivered to webhooks, Kafka and consumers that acknowledge them")
public class SubscriptionResource {
    static final String UNKNOWN = "not_found: no subscription has this name";

    @Schema(
            description = "All subscriptions, by name",
            requiredProperties = {"items", "hasMore"})
    public record SubscriptionList(List<SubscriptionStatus> items, boolean hasMore) {}

    @Schema(requiredProperties = "to")
    public record RewindRequest(
            @Schema(description = "`now`, `snapshot`, a token, a time, or the `skipTo` of `lastError`") @Nullable
            String to) {}

    private final Database database;
    private final Sealer sealer;
    private final Subscriptions subscriptions;
    private final SubscriptionControls controls;
    private final SubscriptionStatuses statuses;
    private final Dispatcher dispatcher;

    SubscriptionResource(
            Database database,
            Sealer sealer,
            Subscriptions subscriptions,
            SubscriptionControls controls,
            SubscriptionStatuses statuses,
            Dispatcher dispatcher) {
        this.database = database;
        this.sealer = sealer;
        this.subscriptions = subscriptions;
        this.controls = controls;
        this.statuses = statuses;
        this.dispatcher = dispatcher;
    }

    @GET
    @Operation(operationId = "listSubscriptions", summary = "List the subscriptions, with their states")
    @APIResponse(
            responseCode = "200",
            description = "The subscriptions",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionList.class),
                            example = "{\"items\": [" + SubscriptionStatus.EXAMPLE + "], \"hasMore\": false}"))
    public SubscriptionList list() {
        return new SubscriptionList(statuses.all(sealer.awaitFresh()), false);
    }

    @GET
    @Path("/{name}")
    @Operation(operationId = "getSubscription", summary = "Read a subscription's state, position, lag and last error")
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = UNKNOWN)
    public SubscriptionStatus get(@PathParam("name") @Parameter(example = "billing") String name) {
        return statuses.of(Subscription.parseName(name));
    }

    @PUT
    @Path("/{name}")
    @Operation(
            operationId = "putSubscription",
            summary = "Create a subscription, or replace its definition",
            description =
                    "One that exists keeps its position and its secrets. A new webhook's `secret` is in this answer only.")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            example =
                                    "{\"tables\": [\"orders\"], \"start\": \"snapshot\", \"webhook\": {\"url\": \"https://example.com/hook\"}}"))
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = Wire.NOT_TRACKED)
    @APIResponse(responseCode = "409", description = "conflict: the limit of subscriptions is reached")
    @APIResponse(responseCode = "410", description = Wire.GONE)
    @APIResponse(responseCode = "422", description = "key_required: a snapshot was asked of a table that has no key")
    public SubscriptionStatus put(
            @Context SecurityContext security,
            @PathParam("name") @Parameter(example = "billing") String name,
            @Nullable SubscriptionDefinition definition) {
        if (definition == null) {
            throw ApiException.invalid(
                    "The body is empty.", "Send {\"tables\": [\"orders\"]}, or {} for the whole database.");
        }
        var prepared = subscriptions.prepare(sealer.awaitFresh(), name, definition, false);
        database.transaction(connection -> {
            subscriptions.save(connection, Caller.of(security), prepared);
            return prepared;
        });
        return applied(name).withSecret(prepared.newSecret());
    }

    @DELETE
    @Path("/{name}")
    @Operation(operationId = "deleteSubscription", summary = "End a subscription, and let retention take what it kept")
    @APIResponse(responseCode = "204", description = "Deleted")
    @APIResponse(responseCode = "404", description = UNKNOWN)
    public void delete(
            @Context SecurityContext security, @PathParam("name") @Parameter(example = "billing") String name) {
        database.transaction(connection -> {
            subscriptions.delete(connection, Caller.of(security), name);
            return name;
        });
        dispatcher.dispatch(sealer.awaitFresh());
    }

    @POST
    @Path("/{name}/pause")
    @Operation(operationId = "pauseSubscription", summary = "Stop delivering, and keep the position")
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = UNKNOWN)
    public SubscriptionStatus pause(
            @Context SecurityContext security, @PathParam("name") @Parameter(example = "billing") String name) {
        controls.pause(Caller.of(security), Subscription.parseName(name));
        return applied(name);
    }

    @POST
    @Path("/{name}/resume")
    @Operation(
            operationId = "resumeSubscription",
            summary = "Go on at once after a pause or a failure, and clear the gaps")
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = UNKNOWN)
    @APIResponse(responseCode = "410", description = "token_expired: entries were purged before they were delivered")
    public SubscriptionStatus resume(
            @Context SecurityContext security,
            @PathParam("name") @Parameter(example = "billing") String name,
            @QueryParam("partial")
                    @DefaultValue("false")
                    @Parameter(description = "Go on without entries that were purged, and name them as a gap")
                    boolean partial) {
        controls.resume(Caller.of(security), Subscription.parseName(name), partial);
        return applied(name);
    }

    @POST
    @Path("/{name}/rewind")
    @Operation(operationId = "rewindSubscription", summary = "Move the position, or start over with a snapshot")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = "{\"to\": \"-PT2H\"}"))
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = UNKNOWN)
    @APIResponse(responseCode = "410", description = Wire.GONE)
    public SubscriptionStatus rewind(
            @Context SecurityContext security,
            @PathParam("name") @Parameter(example = "billing") String name,
            @Nullable RewindRequest request) {
        if (request == null || request.to() == null) {
            throw ApiException.invalid(
                    "The body does not say where to go.", "Send {\"to\": …} with now, snapshot, a token or a time.");
        }
        controls.rewind(Caller.of(security), Subscription.parseName(name), request.to());
        return applied(name);
    }

    @POST
    @Path("/{name}/rotate-secret")
    @Operation(
            operationId = "rotateSubscriptionSecret",
            summary = "Make a new signing secret",
            description = "It is in this answer only. For a day, pages are signed with the one before as well.")
    @APIResponse(
            responseCode = "200",
            description = "The subscription",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionStatus.class),
                            example = SubscriptionStatus.EXAMPLE))
    @APIResponse(responseCode = "404", description = UNKNOWN)
    @APIResponse(responseCode = "409", description = "conflict: the subscription has no webhook")
    public SubscriptionStatus rotateSecret(
            @Context SecurityContext security, @PathParam("name") @Parameter(example = "billing") String name) {
        String secret = controls.rotateSecret(Caller.of(security), Subscription.parseName(name));
        return applied(name).withSecret(secret);
    }

    private SubscriptionStatus applied(String name) {
        dispatcher.dispatch(sealer.awaitFresh());
        return statuses.of(Subscription.parseName(name));
    }
}
