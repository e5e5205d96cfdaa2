package dev.tidemark.rules.admin;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.rules.CollectionCache;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/collections/{name}/tables")
@RolesAllowed({"user", "admin"})
@Tag(name = "Collections", description = CollectionResource.TAG)
public class CollectionTablesResource {
    private final Database database;
    private final Sealer sealer;
    private final CollectionCache collections;

    CollectionTablesResource(Database database, Sealer sealer, CollectionCache collections) {
        this.database = database;
        this.sealer = sealer;
        this.collections = collections;
    }

    @GET
    @Operation(
            operationId = "describeCollectionTables",
            summary = "Read the columns, keys and foreign keys of a collection's tables")
    @APIResponse(
            responseCode = "200",
            description = "Each open table once",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = CollectionTables.class),
                            example = """
                            {"tables": [{"table": "public.orders", "key": ["id"], "references": [],
                               "columns": [{"name": "id", "kind": "int4"}, {"name": "title", "kind": "text"}]},
                              {"table": "public.tasks", "key": ["id"], "references": [
                                {"columns": ["order_id"], "table": "public.orders", "key": ["id"]}],
                               "columns": [{"name": "id", "kind": "int4"}, {"name": "order_id", "kind": "int4"}]}]}"""))
    @APIResponse(responseCode = "404", description = CollectionResource.NOT_FOUND)
    public CollectionTables get(
            @Context SecurityContext security, @PathParam("name") @Parameter(example = "app") String name) {
        var caller = Caller.of(security);
        var tables = collections.await(sealer.awaitFresh()).require(name).ruledTables().stream()
                .map(ruled -> ruled.bind(caller))
                .toList();
        return database.autoCommit(connection -> References.among(connection, tables));
    }
}
