package dev.tidemark.retention;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.Settings;
import dev.tidemark.db.Database;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.annotation.security.RolesAllowed;
import jakarta.persistence.LockModeType;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/retention")
@RolesAllowed("admin")
@Tag(name = "Retention", description = "How long changes are kept")
public class RetentionResource {
    private static final String EXAMPLE = "{\"retention\": \"P60D\", \"autoCleanup\": true}";

    @Schema(description = "The retention of tables that have none of their own. A member left out stays as it is.")
    public record RetentionPolicy(
            @Nullable Retention retention,

            @Schema(description = "Whether expired entries are purged without being asked") @Nullable
            Boolean autoCleanup) {
        static RetentionPolicy of(Settings settings) {
            return new RetentionPolicy(new Retention(settings.retention), settings.autoCleanup);
        }
    }

    private final Database database;
    private final AdminEvents events;
    private final Cleanup cleanup;

    RetentionResource(Database database, AdminEvents events, Cleanup cleanup) {
        this.database = database;
        this.events = events;
        this.cleanup = cleanup;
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
        return database.catalogTransaction(connection -> RetentionPolicy.of(Settings.load()));
    }

    @PUT
    @Operation(operationId = "setRetention", summary = "Change the database's retention")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = EXAMPLE))
    @APIResponse(
            responseCode = "200",
            description = "The policy as it now stands",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RetentionPolicy.class),
                            example = EXAMPLE))
    public RetentionPolicy put(@Context SecurityContext security, @Nullable RetentionPolicy change) {
        if (change == null || (change.retention() == null && change.autoCleanup() == null)) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "The body changes nothing.", "Send " + EXAMPLE + ".");
        }
        return database.catalogTransaction(connection -> {
            var settings = Settings.load();
            Settings.getEntityManager().refresh(settings, LockModeType.PESSIMISTIC_WRITE);
            if (change.retention() != null) {
                settings.retention = change.retention().text();
            }
            if (change.autoCleanup() != null) {
                settings.autoCleanup = change.autoCleanup();
            }
            var policy = RetentionPolicy.of(settings);
            events.record(connection, Caller.of(security), "retention.set", "database", policy);
            CatalogStore.announceChange(connection);
            return policy;
        });
    }

    @POST
    @Path("/run")
    @Operation(operationId = "runRetention", summary = "Purge expired entries now")
    @APIResponse(
            responseCode = "200",
            description = "What went",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CleanupReport.class),
                            example = """
                            {"entries": 1200, "transactions": 310,
                             "tables": [{"table": "public.orders", "entries": 1200, "minToken": "EE3xAYsxASoAwOSn8bDJmQM2cFqV"}]}"""))
    public CleanupReport run(@Context SecurityContext security) {
        return cleanup.run(Caller.of(security));
    }
}
