package dev.tidemark.compat;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.condition.Params;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/v1/rxdb/{collection}/{table}")
@RolesAllowed({"user", "admin"})
@Tag(name = "RxDB", description = "RxDB's replication protocol over one table of a collection")
@APIResponse(responseCode = "404", description = "not_found: no such collection, or no such table in it")
@APIResponse(responseCode = "422", description = "key_required: the table's key has several columns")
public class RxdbResource {
    private static final String DOCUMENT = "{\"id\": \"a1\", \"title\": \"Buy milk\", \"_deleted\": false}";

    private final Sealer sealer;
    private final CollectionCache collections;
    private final RxPull pull;
    private final RxPush push;

    RxdbResource(Sealer sealer, CollectionCache collections, RxPull pull, RxPush push) {
        this.sealer = sealer;
        this.collections = collections;
        this.pull = pull;
        this.push = push;
    }

    @GET
    @Operation(operationId = "pullRxdb", summary = "Answer an RxDB pull handler")
    @APIResponse(
            responseCode = "200",
            description = "The documents after the checkpoint, or from the start if it is too old",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RxPull.Page.class),
                            example =
                                    "{\"documents\": [" + DOCUMENT + "], \"checkpoint\": {\"token\": \"E3pQk1cAKgC9\"},"
                                            + " \"reload\": false, \"hasMore\": false}"))
    public RxPull.Page pull(
            @Context SecurityContext security,
            @PathParam("collection") @Parameter(example = "app") String name,
            @PathParam("table") @Parameter(example = "todos") String table,
            @QueryParam("since") @Parameter(description = "The checkpoint's `token`") @Nullable String since,
            @QueryParam("limit") @DefaultValue("100") @Parameter(description = "The handler's `batchSize`") int limit,
            @QueryParam("params")
                    @Parameter(description = "The values for the collection's subsets, as for /v1/sync")
                    @Nullable
                    String params) {
        var head = sealer.awaitFresh();
        var collection = collections.await(head).require(name);
        int tableId = tableId(head, collection, table);
        // A closed table is still pulled, so that its documents go.
        collection.ruledTable(tableId).ifPresent(ClientTable::requireSingleKey);
        return pull.pull(Caller.of(security), collection, Params.parse(params), tableId, since, limit);
    }

    @POST
    @Operation(operationId = "pushRxdb", summary = "Apply the rows of an RxDB push handler")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            example = "[{\"newDocumentState\": " + DOCUMENT + "}]"))
    @APIResponse(
            responseCode = "200",
            description = "The writes that did not apply",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = RxPush.Answer.class),
                            example = "{\"conflicts\": [" + DOCUMENT + "], \"rejected\": []}"))
    @APIResponse(responseCode = "413", description = "too_large: more than 1000 rows")
    public RxPush.Answer push(
            @Context SecurityContext security,
            @PathParam("collection") @Parameter(example = "app") String name,
            @PathParam("table") @Parameter(example = "todos") String table,
            @QueryParam("batch")
                    @Parameter(description = "A random id, the same whenever these rows are sent again")
                    @Nullable
                    String batch,
            @Nullable List<RxPush.Write> writes) {
        if (writes == null || writes.contains(null)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "The body is empty or holds null.", "Send the handler's rows.");
        }
        var caller = Caller.of(security);
        var head = sealer.awaitFresh();
        var collection = collections.await(head).require(name);
        var ruled = collection
                .ruledTable(tableId(head, collection, table))
                .orElseThrow(() ->
                        new ApiException(ErrorCode.FORBIDDEN, "Access to the table is closed.", "Tell an admin."));
        String batchId = batch == null ? UUID.randomUUID().toString() : batch;
        return push.push(caller, collection, ClientTable.of(ruled, caller), batchId, writes);
    }

    private static int tableId(Head head, SyncCollection collection, String table) {
        var name = TableName.parse(table);
        return head.catalog()
                .find(name)
                .map(found -> found.id())
                .filter(collection.tableIds()::contains)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.NOT_FOUND, "The collection has no table " + name + ".", "Check the name."));
    }
}
