package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.PushRequest;
import dev.tidemark.push.message.PushResponse;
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
                                       "row": {"id": 5, "owner": "user-17", "done": true}, "changed": ["done"]}]}]}"""))
    @APIResponse(responseCode = "404", description = "not_found: no collection has this name")
    @APIResponse(responseCode = "413", description = "too_large: too many transactions, mutations or bytes")
    public PushResponse push(@Context SecurityContext security, @Nullable PushRequest request) {
        if (request == null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The body is empty.",
                    "Send {\"collection\", \"clientId\", \"transactions\"}.");
        }
        return pusher.push(Caller.of(security), request);
    }
}
