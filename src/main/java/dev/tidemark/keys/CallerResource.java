package dev.tidemark.keys;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Grant;
import dev.tidemark.db.Identifier;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/me")
@RolesAllowed({"auditor", "user"})
@Tag(name = "Keys")
public class CallerResource {
    @Schema(
            description = "A credential's holder. `tables` and `schemas` are empty unless it is a restricted auditor.",
            requiredProperties = {"name", "role", "tables", "schemas"})
    public record Identity(
            String name,
            Role role,

            @Schema(description = "Its `id` in /v1/keys. Absent for a JWT and for the configured admin key.")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            UUID keyId,

            List<String> tables,
            List<String> schemas) {}

    private final Sealer sealer;

    CallerResource(Sealer sealer) {
        this.sealer = sealer;
    }

    @GET
    @NonBlocking
    @Operation(operationId = "getIdentity", summary = "Tell whose credential this is")
    @APIResponse(
            responseCode = "200",
            description = "The key's name or the JWT's subject, and its role",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = Identity.class),
                            example = """
                    {"name": "finance", "role": "auditor", "tables": ["public.orders"], "schemas": []}
                    """))
    public CompletionStage<Identity> get(@Context SecurityContext security) {
        var caller = Caller.of(security);
        return caller.tables().isEmpty()
                ? CompletableFuture.completedStage(identityOf(caller, List.of()))
                : sealer.fresh()
                        .thenApply(head -> identityOf(
                                caller, Grant.of(caller, head.catalog()).tableNames()));
    }

    private static Identity identityOf(Caller caller, List<String> tables) {
        return new Identity(
                caller.name(),
                caller.role(),
                caller.keyId(),
                tables,
                caller.schemas().stream().map(Identifier::display).sorted().toList());
    }
}
