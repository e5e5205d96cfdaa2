package dev.tidemark.retention;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.problem.ApiException;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/retention")
@RolesAllowed("admin")
@Tag(name = "Retention", description = "How long changes are kept")
public class RetentionResource {
    private static final String EXAMPLE = "{\"retention\": \"P60D\", \"autoCleanup\": true}";

    private final Database database;
    private final DatabaseRetention policy;
    private final Sealer sealer;
    private final Cleanup cleanup;
    private final Graces graces;
    private final DryRuns dryRuns;

    RetentionResource(
            Database database,
            DatabaseRetention policy,
            Sealer sealer,
            Cleanup cleanup,
            Graces graces,
            DryRuns dryRuns) {
        this.database = database;
        this.policy = policy;
        this.sealer = sealer;
        this.cleanup = cleanup;
        this.graces = graces;
        this.dryRuns = dryRuns;
    }

    @GET
    @Operation(operationId = "getRetention", summary = "Read the database's retention")
    @APIResponse(
            responseCode = "200",
            description = "The policy",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RetentionPolicy.class),
                            example = EXAMPLE))
    public RetentionPolicy get() {
        return database.catalogTransaction(connection -> policy.get());
    }

    @PUT
    @Operation(
            operationId = "setRetention",
            summary = "Change the database's retention",
            description = "Automatic cleanup keeps to a longer one that this replaces for a day.")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = EXAMPLE))
    @APIResponse(
            responseCode = "200",
            description = "The policy as it now stands",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON,
                        schema = @Schema(implementation = RetentionPolicy.class),
                        example = EXAMPLE),
                @Content(
                        mediaType = CleanupReport.DRY_RUN_TYPE,
                        schema = @Schema(implementation = CleanupReport.class),
                        example = CleanupReport.DRY_RUN_EXAMPLE)
            })
    public Object put(
            @Context SecurityContext security,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = CleanupReport.DRY_RUN) boolean dryRun,
            @Nullable RetentionPolicy change) {
        if (change == null || change.equals(new RetentionPolicy(null, null, null))) {
            throw ApiException.invalid("The body changes nothing.", "Send " + EXAMPLE + ".");
        }
        policy.check(change);
        Catalog catalog = sealer.awaitFresh().catalog();
        if (dryRun) {
            Catalog changed =
                    catalog.withRetention(Objects.requireNonNullElse(change.retention(), catalog.retention()));
            return dryRuns.of(changed, table -> changed.retentionOf(table).equals(changed.retention()))
                    .toDryRunAnswer();
        }
        graces.note(catalog);
        return database.catalogTransaction(connection -> policy.set(connection, Caller.of(security), change));
    }

    @POST
    @Path("/run")
    @Operation(
            operationId = "runRetention",
            summary = "Purge expired entries, and archive old ones, now",
            description = "It does not wait for a day of grace. It passes over tables that are on hold.")
    @APIResponse(
            responseCode = "200",
            description = "What went",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CleanupReport.class),
                            example = """
                            {"dryRun": false, "entries": 1200, "transactions": 310, "held": [],
                             "tables": [{"table": "public.orders", "entries": 1200, "retention": "P60D",
                                         "through": "2026-11-03T09:30:00Z", "minToken": "EE3xAYsxASoAwOSn8bDJmQM2cFqV"}]}"""))
    public CleanupReport run(
            @Context HttpHeaders headers,
            @Context SecurityContext security,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = "Only say what would go")
                    boolean dryRun) {
        // Ignoring a body would purge for a caller who sent {"dryRun": true}. Some clients send {} with every POST.
        if (headers.getLength() > "{}".length()) {
            throw ApiException.invalid(
                    "This call takes no body, so nothing was purged.", "For a dry run, add ?dryRun=true to the URL.");
        }
        return dryRun ? dryRuns.of(sealer.awaitFresh().catalog(), table -> true) : cleanup.run(Caller.of(security));
    }
}
