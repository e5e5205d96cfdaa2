package dev.tidemark.feed.changes;

import dev.tidemark.delivery.export.CsvColumn;
import dev.tidemark.delivery.export.ExportFormat;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.Order;
import dev.tidemark.feed.listing.RangeParameters;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Wire;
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
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/ddl")
@RolesAllowed("auditor")
@Tag(name = "Changes")
public class DdlResource {
    private static final String CSV_HEADER =
            "version,position,committedAt,table,command,statement,diff,actor,context,dbUser,dbRole,token";
    private static final List<CsvColumn> CSV_COLUMNS = CsvColumn.of(CSV_HEADER.split(","));

    private final Changes changes;
    private final Listings listings;

    DdlResource(Changes changes, Listings listings) {
        this.changes = changes;
        this.listings = listings;
    }

    @GET
    @Produces({MediaType.APPLICATION_JSON, ExportFormat.NDJSON_TYPE, ExportFormat.CSV_TYPE})
    @Operation(operationId = "listDdl", summary = "Read the schema history, which never expires")
    @APIResponse(
            responseCode = "200",
            description = "A page of schema changes, or the whole range as an export",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = Wire.DdlPage.class),
                        example = Wire.DDL_PAGE),
                @Content(
                        mediaType = ExportFormat.NDJSON_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = Wire.DDL),
                @Content(
                        mediaType = ExportFormat.CSV_TYPE,
                        schema = @Schema(type = SchemaType.STRING),
                        example = CSV_HEADER)
            })
    @APIResponse(responseCode = "404", description = Wire.NOT_TRACKED)
    @APIResponse(responseCode = "410", description = "token_diverged: the token is from another history")
    public CompletionStage<byte @Nullable []> list(
            @Context RoutingContext request,
            @BeanParam ScopeParameters scope,
            @BeanParam RangeParameters range,
            @QueryParam("order") @DefaultValue("asc") Order order,
            @QueryParam("cursor") @Parameter(description = "`next` of the page before") @Nullable String cursor,
            @QueryParam("limit") @Parameter(description = Wire.LIMIT) @Nullable Integer limit) {
        var query = ChangeQuery.ddl(range, cursor, order);
        return listings.answer(request, scope, limit, size -> changes.listing(query, size), "ddl", CSV_COLUMNS);
    }
}
