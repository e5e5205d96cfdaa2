package dev.tidemark.audit;

import dev.tidemark.audit.erase.Erasure;
import dev.tidemark.audit.erase.ErasureRequest;
import dev.tidemark.audit.erase.Erasures;
import dev.tidemark.auth.Caller;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/erasures")
@RolesAllowed("admin")
@Tag(name = "Audit")
public class ErasureResource {
    private final Erasures erasures;

    ErasureResource(Erasures erasures) {
        this.erasures = erasures;
    }

    @POST
    @Operation(operationId = "eraseValues", summary = "Remove a person's values from history for good")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            example = "{\"table\": \"customers\", \"key\": {\"id\": 7}, \"columns\": [\"email\"]}"))
    @APIResponse(
            responseCode = "200",
            description = "Erased, or what a dry run would erase. The tables themselves are not changed.",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Erasure.class),
                            example = """
                                    {"id": 19, "at": "2027-01-02T09:30:00Z", "table": "public.customers",
                                     "erased": ["email"], "entries": 3, "bareUpdates": 0, "dryRun": false,
                                     "tables": [{"id": 19, "table": "public.customers", "rows": 1, "entries": 3, "erased": ["email"]}],
                                     "stillLive": false, "live": [], "keysWithoutHistory": [], "warnings": []}"""))
    @APIResponse(responseCode = "404", description = "table_not_tracked: the table has no history")
    @APIResponse(
            responseCode = "409",
            description =
                    "on_hold: one of the tables is on hold. conflict: the key is to be erased and the row still exists, or some entries that may be the row's were not reached")
    @APIResponse(responseCode = "413", description = "too_large: over 100,000 rows of one table are related")
    @APIResponse(responseCode = "422", description = "key_required: the table has no key")
    public Erasure erase(
            @Context SecurityContext security,
            @QueryParam("dryRun") @DefaultValue("false") @Parameter(description = "Only says what would go")
                    boolean dryRun,
            @Nullable ErasureRequest request) {
        if (request == null) {
            throw ErasureRequest.invalid("The body is empty.");
        }
        return erasures.erase(Caller.of(security), request, dryRun);
    }
}
