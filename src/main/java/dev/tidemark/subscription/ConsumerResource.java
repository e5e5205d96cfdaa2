package dev.tidemark.subscription;

import dev.tidemark.delivery.live.Delivery;
import dev.tidemark.delivery.page.EventLoop;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.Subscription;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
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
@Tag(name = "Subscriptions")
public class ConsumerResource {
    private static final String CONFLICT =
            "conflict: the subscription is paused, has a webhook or broker, or was rewound since that token";

    @Schema(
            description = "A page of a subscription",
            requiredProperties = {"items", "next", "hasMore", "gaps"})
    record SubscriptionPage(
            @Schema(
                    description =
                            "Entries of /v1/changes, each with a stable `id`. Those of a snapshot have the `op` `snapshot`, and no `token`.")
            List<Map<String, Object>> items,

            @Schema(description = "Acknowledge it, or send it as since")
            String next,

            boolean hasMore,
            List<NamedGap> gaps) {}

    @Schema(requiredProperties = "token")
    public record Acknowledgement(
            @Schema(description = "A page's `next`. Without snapshots, an entry's `token` will do too.") @Nullable
            String token) {}

    private final Consumers consumers;
    private final Delivery delivery;

    ConsumerResource(Consumers consumers, Delivery delivery) {
        this.consumers = consumers;
        this.delivery = delivery;
    }

    @GET
    @Path("/{name}/changes")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(operationId = "readSubscription", summary = "Read what follows the last acknowledgement")
    @APIResponse(
            responseCode = "200",
            description = "A page, which comes again until it is acknowledged",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = SubscriptionPage.class),
                            example = Wire.CHANGE_PAGE))
    @APIResponse(responseCode = "404", description = SubscriptionResource.UNKNOWN)
    @APIResponse(responseCode = "409", description = CONFLICT)
    @APIResponse(responseCode = "410", description = Wire.GONE)
    public CompletionStage<byte[]> read(
            @Context RoutingContext request,
            @PathParam("name") @Parameter(example = "billing") String name,
            @QueryParam("since")
                    @Parameter(description = "A page's `next`, to read on before acknowledging it")
                    @Nullable
                    String since,
            @QueryParam("limit") @Parameter(description = Wire.LIMIT) @Nullable Integer limit,
            @QueryParam("wait")
                    @DefaultValue("0")
                    @Parameter(description = "Seconds, up to 300, to hold an empty answer")
                    int wait) {
        Bookmark after = since == null || since.isBlank() ? null : Bookmark.of(Token.parse("since", since));
        return delivery.poll(
                request,
                consumers.follow(EventLoop.of(request), Subscription.parseName(name), after, Listings.pageLimit(limit)),
                wait);
    }

    @POST
    @Path("/{name}/ack")
    @Operation(operationId = "acknowledgeSubscription", summary = "Confirm everything up to a token")
    @RequestBody(
            content = @Content(mediaType = MediaType.APPLICATION_JSON, example = "{\"token\": \"" + Wire.TOKEN + "\"}"))
    @APIResponse(responseCode = "204", description = "The position is at or after the token")
    @APIResponse(responseCode = "404", description = SubscriptionResource.UNKNOWN)
    @APIResponse(responseCode = "409", description = CONFLICT)
    @APIResponse(responseCode = "410", description = Wire.GONE)
    public void acknowledge(
            @PathParam("name") @Parameter(example = "billing") String name, @Nullable Acknowledgement body) {
        if (body == null || body.token() == null) {
            throw ApiException.invalid("The body has no token.", "Send {\"token\": …} with a page's `next`.");
        }
        consumers.acknowledge(Subscription.parseName(name), Token.parse("token", body.token()));
    }
}
