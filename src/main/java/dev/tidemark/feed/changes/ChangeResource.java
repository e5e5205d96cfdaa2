package dev.tidemark.feed.changes;

import dev.tidemark.auth.Caller;
import dev.tidemark.delivery.export.CsvColumn;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.delivery.live.Delivery;
import dev.tidemark.delivery.page.Page;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.FilterParameters;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.Order;
import dev.tidemark.feed.listing.RangeParameters;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.log.Op;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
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
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/changes")
@RolesAllowed("auditor")
@Tag(name = "Changes", description = "Tokens, changes, net changes and schema history")
public class ChangeResource {
    private static final String CSV_HEADER =
            "version,position,committedAt,table,op,key,previousKey,changed,before,after,beforeText,"
                    + "reason,command,statement,diff,erased,actor,context,dbUser,dbRole,last,token";
    private static final List<CsvColumn> CSV_COLUMNS = CsvColumn.of(CSV_HEADER.split(","));
    private static final List<CsvColumn> CSV_WITH_ERASURES = CsvColumn.of((CSV_HEADER + ",erasure,targets").split(","));

    private static final String RELATED =
            "With `table` and `key`: also the rows that refer to that one by foreign keys, at any depth, deleted ones too";

    private final Changes changes;
    private final Listings listings;
    private final Delivery delivery;

    ChangeResource(Changes changes, Listings listings, Delivery delivery) {
        this.changes = changes;
        this.listings = listings;
        this.delivery = delivery;
    }

    @GET
    @RolesAllowed({"auditor", "user"})
    @Produces({MediaType.APPLICATION_JSON, ExportFormat.NDJSON_TYPE, ExportFormat.CSV_TYPE})
    @Operation(
            operationId = "listChanges",
            summary = "Read every change in a range",
            description =
                    "An end user may read one row's history, with `collection`, `table` and `key`, where its rule has `history`.")
    @APIResponse(
            responseCode = "200",
            description = "A page of entries, or the whole range as an export",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = Wire.ChangePage.class),
                        example = Wire.CHANGE_PAGE),
                @Content(
                        mediaType = ExportFormat.NDJSON_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = Wire.CHANGE),
                @Content(
                        mediaType = ExportFormat.CSV_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = CSV_HEADER)
            })
    @APIResponse(responseCode = "404", description = Wire.NOT_TRACKED)
    @APIResponse(responseCode = "410", description = Wire.GONE)
    @APIResponse(responseCode = "422", description = "key_required: key was given for a table that has none")
    public CompletionStage<byte @Nullable []> list(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @BeanParam RangeParameters range,
            @BeanParam FilterParameters filters,
            @BeanParam SearchParameters search,
            @QueryParam("related") @DefaultValue("false") @Parameter(description = RELATED) boolean related,
            @QueryParam("order") @DefaultValue("asc") Order order,
            @QueryParam("cursor") @Parameter(description = "With order=desc: `next` of the page before") @Nullable
                    String cursor,
            @QueryParam("limit") @Parameter(description = Wire.LIMIT) @Nullable Integer limit,
            @QueryParam("wait")
                    @DefaultValue("0")
                    @Parameter(description = "Seconds, up to 300, to hold an empty answer")
                    int wait) {
        var query = ChangeQuery.changes(range, cursor, filters, order).searching(search, related);
        if (OwnRows.isAskedFor(Caller.of(request), scope, query)) {
            if (wait != 0 || ExportFormat.of(request).isPresent()) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "A row's history in a collection comes as JSON pages, without wait.",
                        "Read it again when sync brings a change to the row.");
            }
            return changes.ownRow(request, scope, query, Listings.pageLimit(limit))
                    .thenApply(Page::json);
        }
        if (order == Order.ASC
                && ExportFormat.of(request).isEmpty()
                && (wait == 0 || query.range().isOpen())) {
            return delivery.poll(request, changes.follow(request, scope, query, Listings.pageLimit(limit)), wait);
        }
        if (wait != 0) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "wait has nothing to wait for with order=desc, in an export, or in a range that has ended.",
                    "Leave wait out.");
        }
        var columns = query.filters().op().contains(Op.ERASE) ? CSV_WITH_ERASURES : CSV_COLUMNS;
        return listings.answer(request, scope, limit, size -> changes.listing(query, size), "changes", columns);
    }

    @GET
    @Path("/stream")
    @Produces(MediaType.WILDCARD)
    @Operation(
            operationId = "streamChanges",
            summary = "Follow changes as server-sent events",
            description = "Each event's data is a page of /v1/changes, and its id is that page's `next`."
                    + " A failure after the start is a final event named `problem`.")
    @Parameter(
            name = "Last-Event-ID",
            in = ParameterIn.HEADER,
            description = "Resume after this event. It takes the place of since.",
            schema = @Schema(type = SchemaType.STRING))
    @APIResponse(
            responseCode = "200",
            description = "An endless stream of pages",
            content =
                    @Content(
                            mediaType = MediaType.SERVER_SENT_EVENTS,
                            schema = @Schema(type = SchemaType.STRING),
                            example = "id: " + Wire.TOKEN + "\ndata: " + Wire.CHANGE_PAGE + "\n\n"))
    @APIResponse(responseCode = "404", description = Wire.NOT_TRACKED)
    @APIResponse(responseCode = "410", description = Wire.GONE)
    public CompletionStage<@Nullable Void> stream(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @QueryParam("since") @Parameter(description = "Start after this token") @Nullable String since,
            @QueryParam("from") @Parameter(description = "Start at this commit time") @Nullable String from,
            @BeanParam FilterParameters filters,
            @BeanParam SearchParameters search,
            @QueryParam("related") @DefaultValue("false") @Parameter(description = RELATED) boolean related,
            @QueryParam("partial") @DefaultValue("false") @Parameter(description = Wire.PARTIAL) boolean partial,
            @QueryParam("limit") @Parameter(description = Wire.LIMIT) @Nullable Integer limit) {
        var range = new RangeParameters(Delivery.resumeToken(request, since), null, from, null, partial);
        var query = ChangeQuery.changes(range, null, filters, Order.ASC).searching(search, related);
        return delivery.stream(request, changes.follow(request, scope, query, Listings.pageLimit(limit)));
    }
}
