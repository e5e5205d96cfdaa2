package dev.tidemark.tracking;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Identifier;
import dev.tidemark.retention.CleanupReport;
import dev.tidemark.retention.DryRuns;
import dev.tidemark.retention.Graces;
import dev.tidemark.tracking.SchemaDirectory.TrackedSchemaInfo;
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

@Path("/v1/schemas")
@RolesAllowed("admin")
@Tag(name = "Tracking")
public class SchemaResource {
    private static final String NAME = "In SQL syntax: `public` or `\"Sales Dept\"`";
    private static final String EXAMPLE = """
            {"schema": "public", "options": {"retention": "P1Y"}, "tables": ["public.orders"],
             "skipped": [{"table": "public.cache", "reason": "public.cache is unlogged."}],
             "leftOut": [{"table": "public.orders", "column": "access_token", "reason": "secret"}]}""";

    private final SchemaTracking tracking;
    private final SchemaDirectory directory;
    private final Sealer sealer;
    private final Graces graces;
    private final DryRuns dryRuns;

    SchemaResource(SchemaTracking tracking, SchemaDirectory directory, Sealer sealer, Graces graces, DryRuns dryRuns) {
        this.tracking = tracking;
        this.directory = directory;
        this.sealer = sealer;
        this.graces = graces;
        this.dryRuns = dryRuns;
    }

    @Schema(
            description = "All tracked schemas, by name",
            requiredProperties = {"items", "hasMore"})
    public record SchemaList(List<TrackedSchemaInfo> items, boolean hasMore) {}

    @GET
    @Operation(operationId = "listSchemas", summary = "List the tracked schemas")
    @APIResponse(
            responseCode = "200",
            description = "The schemas, with their tables",
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = SchemaList.class),
                            example = "{\"items\": [" + EXAMPLE + "], \"hasMore\": false}"))
    public SchemaList list() {
        return new SchemaList(directory.list(), false);
    }

    @PUT
    @Path("/{schema}")
    @Operation(
            operationId = "trackSchema",
            summary = "Track all of a schema's tables, future ones included",
            description = "A table's own options take precedence, and exclusions add up.")
    @RequestBody(
            required = false,
            content =
                    @Content(
                            mediaType = APPLICATION_JSON,
                            schema = @Schema(implementation = TrackingOptions.class),
                            example = "{\"retention\": \"P1Y\"}"))
    @APIResponse(
            responseCode = "200",
            description = "The tables that are tracked, and those that could not be",
            content = {
                @Content(
                        mediaType = APPLICATION_JSON,
                        schema = @Schema(implementation = TrackedSchemaInfo.class),
                        example = EXAMPLE),
                @Content(
                        mediaType = CleanupReport.DRY_RUN_TYPE,
                        schema = @Schema(implementation = CleanupReport.class),
                        example = CleanupReport.DRY_RUN_EXAMPLE)
            })
    @APIResponse(responseCode = "404", description = "not_found: there is no such schema")
    @APIResponse(responseCode = "409", description = "conflict: a collection needs a table's old options")
    public Object track(
            @Context SecurityContext security,
            @PathParam("schema") @Parameter(description = NAME, example = "public") String schema,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = CleanupReport.DRY_RUN) boolean dryRun,
            @Nullable OptionsPatch options) {
        String name = Identifier.parse(schema);
        var patch = Objects.requireNonNullElse(options, OptionsPatch.NONE);
        if (dryRun) {
            var changed = tracking.preview(name, patch);
            return dryRuns.of(
                            changed,
                            table -> changed.heirOf(table).name().schema().equals(name))
                    .toDryRunAnswer();
        }
        graces.note(sealer.awaitFresh().catalog());
        return tracking.track(Caller.of(security), name, patch);
    }

    @DELETE
    @Path("/{schema}")
    @Operation(operationId = "untrackSchema", summary = "Stop tracking a schema and all its tables")
    @APIResponse(responseCode = "204", description = "Their triggers are gone")
    @APIResponse(responseCode = "404", description = "not_found: nothing in this schema is tracked")
    @APIResponse(
            responseCode = "409",
            description =
                    "conflict: a collection needs one of its tables. on_hold: the history of one may not be purged.")
    public void untrack(
            @Context SecurityContext security,
            @PathParam("schema") @Parameter(description = NAME, example = "public") String schema,
            @QueryParam("purge") @DefaultValue("false") @Parameter(description = TableResource.PURGE) boolean purge) {
        tracking.untrack(Caller.of(security), Identifier.parse(schema), purge);
    }
}
