package dev.tidemark.rules.admin;

import dev.tidemark.auth.Caller;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionName;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/collections")
@RolesAllowed("admin")
@Tag(name = "Collections", description = CollectionResource.TAG)
public class CollectionResource {
    private static final String EXAMPLE_RULE = """
            "table": "public.todos", "where": {"owner": {"claim": "sub"}}, "write": ["insert", "update", "delete"]
            """;
    private static final String EXAMPLE =
            "{\"name\": \"app\", \"warnings\": [], \"functions\": [], \"tables\": [{" + EXAMPLE_RULE + """
            , "columns": ["id", "owner"], "history": false, "key": ["id"], "fields": [
              {"name": "id", "type": "uuid", "form": {"kind": "uuid"},
               "nullable": false, "hasDefault": false, "writable": true},
              {"name": "owner", "type": "text", "form": {"kind": "text"},
               "nullable": false, "hasDefault": false, "writable": true}]}]}""";
    static final String TAG = "The tables, rows and columns that end users may sync and push";
    static final String NOT_FOUND = "not_found: no collection has this name";

    private final CollectionAdmin collections;

    CollectionResource(CollectionAdmin collections) {
        this.collections = collections;
    }

    @Schema(
            description = "All collections, by name",
            requiredProperties = {"items", "hasMore"})
    public record CollectionList(List<CollectionDescription> items, boolean hasMore) {}

    @PUT
    @Path("/{name}")
    @Operation(operationId = "saveCollection", summary = "Create or replace a collection")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            example = "{\"tables\": [{" + EXAMPLE_RULE + "}]}"))
    @APIResponse(
            responseCode = "200",
            description = "The collection as saved",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CollectionDescription.class),
                            example = EXAMPLE))
    @APIResponse(
            responseCode = "409",
            description =
                    "conflict: a table or column is not captured, the role or a function is missing, or users could grant themselves access")
    @APIResponse(responseCode = "413", description = "too_large: too many tables or conditions")
    @APIResponse(responseCode = "422", description = "key_required: a table has no key")
    public CollectionDescription save(
            @Context SecurityContext security,
            @PathParam("name") @Parameter(example = "app") String name,
            @Nullable CollectionRequest request) {
        if (request == null) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "The body is empty.", "Send {\"tables\": [...]}.");
        }
        return collections.save(Caller.of(security), CollectionName.parse(name), request);
    }

    @GET
    @Operation(operationId = "listCollections", summary = "List the collections")
    @APIResponse(
            responseCode = "200",
            description = "The collections",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CollectionList.class),
                            example = "{\"items\": [" + EXAMPLE + "], \"hasMore\": false}"))
    public CollectionList list() {
        return new CollectionList(collections.list(), false);
    }

    @GET
    @Path("/{name}")
    @Operation(operationId = "getCollection", summary = "Read a collection's rules, columns and types")
    @APIResponse(
            responseCode = "200",
            description = "The collection",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CollectionDescription.class),
                            example = EXAMPLE))
    @APIResponse(responseCode = "404", description = NOT_FOUND)
    public CollectionDescription get(@PathParam("name") @Parameter(example = "app") String name) {
        return collections.describe(CollectionName.parse(name));
    }

    @DELETE
    @Path("/{name}")
    @Operation(operationId = "deleteCollection", summary = "Delete a collection, which ends its users' access")
    @APIResponse(responseCode = "204", description = "Deleted")
    @APIResponse(responseCode = "404", description = NOT_FOUND)
    public void delete(@Context SecurityContext security, @PathParam("name") @Parameter(example = "app") String name) {
        collections.delete(Caller.of(security), CollectionName.parse(name));
    }
}
