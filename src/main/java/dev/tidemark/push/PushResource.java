package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.PushRequest;
import dev.tidemark.push.message.PushResponse;
import dev.tidemark.push.message.ReceiptsRequest;
import dev.tidemark.push.message.ReceiptsResponse;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.POST;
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

@Path("/v1/push")
@RolesAllowed({"user", "admin"})
@Tag(name = "Push", description = "Uploads of offline work")
public class PushResource {
    private final Pusher pusher;

    PushResource(Pusher pusher) {
        this.pusher = pusher;
    }

    @POST
    @Operation(operationId = "push", summary = "Apply a device's transactions, each at most once")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = """
            {"collection": "app", "clientId": "phone-1", "transactions": [{"id": "t1", "mutations": [
              {"table": "public.todos", "op": "update", "key": {"id": 5},
               "values": {"done": true}, "base": {"done": false}}]}]}"""))
    @APIResponse(
            responseCode = "200",
            description = "A result for each transaction, whether or not it applied",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = PushResponse.class),
                            example = """
                                    {"results": [{"id": "t1", "status": "applied", "version": 42, "rows": [
                                      {"mutation": 0, "table": "public.todos", "key": {"id": 5},
                                       "row": {"id": 5, "owner": "user-17", "done": true}, "changed": ["done"]}]}],
                                     "keepKey": "q5mJ0c1YxkzP3v8uH2dTfR7aLwN4eBsG9oViKy6XZUE="}"""))
    @APIResponse(responseCode = "404", description = "not_found: no collection has this name")
    @APIResponse(responseCode = "413", description = "too_large: too many transactions, mutations or bytes")
    public PushResponse push(@Context SecurityContext security, @Nullable PushRequest request) {
        return pusher.push(Caller.of(security), required(request, "\"collection\", \"clientId\", \"transactions\""));
    }

    @POST
    @Path("/receipts")
    @Operation(operationId = "findReceipts", summary = "Learn which of a device's transactions have applied")
    @RequestBody(content = @Content(mediaType = MediaType.APPLICATION_JSON, example = """
            {"clientId": "phone-1", "ids": ["t1", "t2"]}"""))
    @APIResponse(
            responseCode = "200",
            description = "The ids that have a receipt. One that had applied and is missing was undone by a restore.",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON,
                            schema = @Schema(implementation = ReceiptsResponse.class),
                            example = """
                                    {"applied": ["t1"], "keepKey": "q5mJ0c1YxkzP3v8uH2dTfR7aLwN4eBsG9oViKy6XZUE="}"""))
    @APIResponse(responseCode = "413", description = "too_large: more than 10000 ids")
    public ReceiptsResponse receipts(@Context SecurityContext security, @Nullable ReceiptsRequest request) {
        return pusher.receipts(Caller.of(security), required(request, "\"clientId\", \"ids\""));
    }

    private static <T> T required(@Nullable T body, String members) {
        if (body == null) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "The body is empty.", "Send {" + members + "}.");
        }
        return body;
    }
}
