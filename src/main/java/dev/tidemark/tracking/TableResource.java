package dev.tidemark.tracking;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.retention.CleanupReport;
import dev.tidemark.retention.DryRuns;
import dev.tidemark.retention.Graces;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/tables")
@RolesAllowed("admin")
@Tag(name = "Tracking", description = "Which tables are tracked, and how")
public class TableResource {
    static final String PURGE = "Also remove the history at once, instead of letting it expire";

    private static final String NAME = "In SQL syntax: `orders`, `public.orders` or `\"Sales Dept\".\"user\"`";
    private static final String NOT_TRACKED = "table_not_tracked: this table was never tracked";
    private static final String EXAMPLE = """
            {"table": "public.orders", "tracked": true, "status": "capturing", "problem": null,
             "columns": [{"name": "id", "type": "bigint", "captured": true, "generated": false},
                         {"name": "card", "type": "text", "captured": false, "generated": false, "leftOut": "table"}],
             "key": ["id"], "options": {"capture": "rows", "excludeColumns": ["card"]},
             "ownOptions": {"excludeColumns": ["card"]}, "leftOut": [{"column": "card", "reason": "table"}],
             "optionSources": {"capture": "default", "includeColumns": "default", "key": "default", "retention": "default",
                               "archiveAfter": "default",
                               "hold": "default"},
             "effectiveRetention": "P60D",
             "ddlSource": "event_triggers", "health": {"interruptions": 0}, "size": {"entries": 1200, "bytes": 491520},
             "minToken": "AQx1c2VkLWZvci1leGFtcGxl"}""";

    private final TableTracking tracking;
    private final TableDirectory directory;
    private final Sealer sealer;
    private final Graces graces;
    private final DryRuns dryRuns;

    TableResource(TableTracking tracking, TableDirectory directory, Sealer sealer, Graces graces, DryRuns dryRuns) {
        this.tracking = tracking;
        this.directory = directory;
        this.sealer = sealer;
        this.graces = graces;
        this.dryRuns = dryRuns;
    }

    @Schema(
            description = "All matching tables, by name",
            requiredProperties = {"items", "hasMore"})
    public record TableList(List<TableInfo> items, boolean hasMore) {}

    @GET
    @RolesAllowed("auditor")
    @Operation(operationId = "listTables", summary = "List the tracked tables, or those that could be tracked")
    @APIResponse(
            responseCode = "200",
            description = "The tables that the caller may read",
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = TableList.class),
                            example = "{\"items\": [" + EXAMPLE + "], \"hasMore\": false}"))
    public TableList list(
            @Context SecurityContext security,
            @QueryParam("tracked")
                    @DefaultValue("true")
                    @Parameter(description = "`false` lists candidates, to admins only")
                    boolean tracked,
            @QueryParam("history")
                    @DefaultValue("false")
                    @Parameter(
                            description = "`true` adds the tables whose tracking was stopped, which still have history")
                    boolean history) {
        if (!tracked && !security.isUserInRole("admin")) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN, "Only an admin may list untracked tables.", "Use an admin key.");
        }
        return new TableList(tracked ? directory.tracked(Caller.of(security), history) : directory.untracked(), false);
    }

    @GET
    @Path("/{table}")
    @RolesAllowed("auditor")
    @Operation(operationId = "getTable", summary = "Describe a tracked table")
    @APIResponse(
            responseCode = "200",
            description = "Its columns, options, health and size",
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = TableInfo.class),
                            example = EXAMPLE))
    @APIResponse(responseCode = "404", description = NOT_TRACKED)
    public TableInfo get(
            @Context SecurityContext security,
            @PathParam("table") @Parameter(description = NAME, example = "public.orders") String table) {
        return directory.describe(Caller.of(security), TableName.parse(table));
    }

    @PUT
    @Path("/{table}")
    @Operation(operationId = "trackTable", summary = "Track a table, or change its options")
    @RequestBody(
            required = false,
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = TrackingOptions.class),
                            example = "{\"excludeColumns\": [\"card\"]}"))
    @APIResponse(
            responseCode = "200",
            description = "Every write that commits from now on is captured",
            content = {
                @Content(
                        mediaType = APPLICATION_JSON,
                        schema = @Schema(implementation = TableInfo.class),
                        example = EXAMPLE),
                @Content(
                        mediaType = CleanupReport.DRY_RUN_TYPE,
                        schema = @Schema(implementation = CleanupReport.class),
                        example = CleanupReport.DRY_RUN_EXAMPLE)
            })
    @APIResponse(responseCode = "404", description = "not_found: there is no such table")
    @APIResponse(
            responseCode = "409",
            description = "conflict: the service's role lacks a grant, or a collection needs the old options")
    public Object track(
            @Context SecurityContext security,
            @PathParam("table") @Parameter(description = NAME, example = "public.orders") String table,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = CleanupReport.DRY_RUN) boolean dryRun,
            @Nullable OptionsPatch options) {
        var name = TableName.parse(table);
        var patch = Objects.requireNonNullElse(options, OptionsPatch.NONE);
        if (dryRun) {
            var changed = tracking.preview(name, patch);
            return dryRuns.of(
                            changed,
                            each -> each.name().equals(name)
                                    || changed.heirOf(each).name().equals(name))
                    .toDryRunAnswer();
        }
        graces.note(sealer.awaitFresh().catalog());
        tracking.track(Caller.of(security), name, patch);
        return directory.describe(Caller.of(security), name);
    }

    @DELETE
    @Path("/{table}")
    @Operation(operationId = "untrackTable", summary = "Stop tracking a table")
    @APIResponse(responseCode = "204", description = "Its triggers are gone")
    @APIResponse(responseCode = "404", description = NOT_TRACKED)
    @APIResponse(
            responseCode = "409",
            description = "conflict: a collection needs this table. on_hold: its history may not be purged.")
    public void untrack(
            @Context SecurityContext security,
            @PathParam("table") @Parameter(description = NAME, example = "public.orders") String table,
            @QueryParam("purge") @DefaultValue("false") @Parameter(description = PURGE) boolean purge) {
        var name = TableName.parse(table);
        tracking.untrack(
                Caller.of(security), List.of(sealer.awaitFresh().catalog().require(name)), purge, false);
    }
}
