package dev.tidemark.problem;

import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of every error. */
@Schema(
        description = "An error in the form of RFC 9457. Branch on `code`; show `detail` to a person.",
        requiredProperties = {"type", "title", "status", "code", "detail"})
public record Problem(String type, String title, int status, ErrorCode code, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static Problem of(ErrorCode code, String detail) {
        return new Problem("urn:tidemark:problem:" + code.wireName(), code.title(), code.status(), code, detail);
    }

    public Response toResponse() {
        var response = Response.status(status).type(MEDIA_TYPE).entity(this);
        if (code.retryable()) {
            response.header(HttpHeaders.RETRY_AFTER, 1);
        }
        if (code == ErrorCode.UNAUTHENTICATED) {
            response.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        return response.build();
    }
}
