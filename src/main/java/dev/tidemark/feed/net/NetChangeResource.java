package dev.tidemark.feed.net;

import dev.tidemark.delivery.export.CsvColumn;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.RangeParameters;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Wire;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.store.LogStore;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/net-changes")
@RolesAllowed("auditor")
@Tag(name = "Changes")
public class NetChangeResource {
    private static final String CSV_HEADER =
            "table,op,key,changed,before,after,erased,createdVersion,version,committedAt,actor,context,unknown";
    private static final List<CsvColumn> CSV_COLUMNS = CsvColumn.of(CSV_HEADER.split(","));

    private final LogStore log;
    private final GapStore gaps;
    private final NetOutlines outlines;
    private final Listings listings;

    NetChangeResource(LogStore log, GapStore gaps, NetOutlines outlines, Listings listings) {
        this.gaps = gaps;
        this.log = log;
        this.outlines = outlines;
        this.listings = listings;
    }

    @GET
    @Produces({MediaType.APPLICATION_JSON, ExportFormat.NDJSON_TYPE, ExportFormat.CSV_TYPE})
    @Operation(operationId = "listNetChanges", summary = "Read the difference between the start and the end of a range")
    @APIResponse(
            responseCode = "200",
            description = "A page with at most one item per key, or the whole range as an export",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = Wire.NetChangePage.class),
                        example = Wire.NET_CHANGE_PAGE),
                @Content(
                        mediaType = ExportFormat.NDJSON_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = Wire.NET_CHANGE),
                @Content(
                        mediaType = ExportFormat.CSV_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = CSV_HEADER)
            })
    @APIResponse(responseCode = "404", description = Wire.NOT_TRACKED)
    @APIResponse(
            responseCode = "410",
            description = Wire.GONE + " A gap in capture is history_incomplete too, unless partial is set.")
    @APIResponse(responseCode = "422", description = "key_required: a table in the answer has no key")
    public CompletionStage<byte @Nullable []> list(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @BeanParam RangeParameters range,
            @QueryParam("cursor") @Parameter(description = "`next` of the page before") @Nullable String cursor,
            @QueryParam("limit") @Parameter(description = Wire.LIMIT) @Nullable Integer limit) {
        return listings.answer(
                request,
                scope,
                limit,
                size -> new NetChangeListing(
                        log,
                        gaps,
                        outlines,
                        range.parse(),
                        ChangeQuery.parseCursor(cursor),
                        size,
                        ExportFormat.of(request).isPresent()),
                "net-changes",
                CSV_COLUMNS);
    }
}
