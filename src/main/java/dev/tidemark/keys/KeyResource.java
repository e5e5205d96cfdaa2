package dev.tidemark.keys;

import dev.tidemark.auth.ApiKey;
import dev.tidemark.auth.ApiKeys;
import dev.tidemark.auth.Caller;
import dev.tidemark.auth.KeyRequest;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Grant;
import dev.tidemark.log.Times;
import dev.tidemark.problem.ApiException;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

@Path("/v1/keys")
@RolesAllowed("admin")
@Tag(name = "Keys", description = "API keys for admins and auditors")
public class KeyResource {
    private static final String EXAMPLE_ID = "3f2b8c1e-5a47-4d0b-9c63-7e1a2b4c6d80";
    private static final String EXAMPLE_FIELDS = "\"id\": \"" + EXAMPLE_ID + "\", " + """
            "name": "finance", "role": "auditor", "tables": ["public.orders"], "schemas": [],
            "createdAt": "2027-01-02T09:30:00Z"
            """;

    private final ApiKeys keys;
    private final Sealer sealer;

    KeyResource(ApiKeys keys, Sealer sealer) {
        this.keys = keys;
        this.sealer = sealer;
    }

    @Schema(
            description = "All keys, oldest first",
            requiredProperties = {"items", "hasMore"})
    public record KeyList(List<ApiKey> items, boolean hasMore) {}

    @POST
    @ResponseStatus(201)
    @Operation(operationId = "createKey", summary = "Create an API key")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            example = "{\"name\": \"finance\", \"role\": \"auditor\", \"tables\": [\"orders\"]}"))
    @APIResponse(
            responseCode = "201",
            description = "The key, with its secret",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = ApiKey.class),
                            example = "{" + EXAMPLE_FIELDS + ", \"key\": \"tmk_example\"}"))
    public ApiKey create(@Context SecurityContext security, @Nullable KeyRequest request) {
        if (request == null) {
            throw ApiException.invalid("The body is empty.", "Send {\"role\": \"auditor\"}.");
        }
        return keys.create(Caller.of(security), request, sealer.awaitFresh().version(), expiryOf(request));
    }

    private static @Nullable Instant expiryOf(KeyRequest request) {
        if (request.expiresAt() == null) {
            return null;
        }
        var now = Instant.now();
        var expiresAt = Times.parse("expiresAt", request.expiresAt(), now).truncatedTo(ChronoUnit.MICROS);
        if (!expiresAt.isAfter(now)) {
            throw ApiException.invalid(
                    "expiresAt was " + expiresAt + ", which has passed.", "Give a later time, or none.");
        }
        return expiresAt;
    }

    @GET
    @Operation(operationId = "listKeys", summary = "List the API keys")
    @APIResponse(
            responseCode = "200",
            description = "The keys, without their secrets",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = KeyList.class),
                            example = "{\"items\": [{" + EXAMPLE_FIELDS + "}], \"hasMore\": false}"))
    public KeyList list() {
        var catalog = sealer.awaitFresh().catalog();
        return new KeyList(keys.list(holder -> Grant.of(holder, catalog).tableNames()), false);
    }

    @DELETE
    @Path("/{id}")
    @Operation(operationId = "revokeKey", summary = "Revoke an API key and end its streams")
    @APIResponse(responseCode = "204", description = "Revoked here at once, and on other replicas within a second")
    @APIResponse(responseCode = "404", description = "not_found: no key has this id")
    public void revoke(@Context SecurityContext security, @PathParam("id") @Parameter(example = EXAMPLE_ID) UUID id) {
        keys.revoke(Caller.of(security), id);
    }
}
