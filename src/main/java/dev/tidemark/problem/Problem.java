package dev.tidemark.problem;

import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** The body of every error. */
public record Problem(String type, String title, int status, ErrorCode code, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public static Problem of(ErrorCode code, String detail) {
        return new Problem("urn:tidemark:problem:" + code.wireName(), code.title(), code.status(), code, detail);
    }

    public Response toResponse() {
        var response = Response.status(status).type(MEDIA_TYPE).entity(Json.encode(this));
        headers().forEach(response::header);
        return response.build();
    }

    /** Answers a request that no resource is handling. */
    public void send(HttpServerResponse response) {
        headers().forEach(response::putHeader);
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE)
                .end(Json.encode(this));
    }

    private Map<String, String> headers() {
        if (code == ErrorCode.UNAUTHENTICATED) {
            return Map.of(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        return code.retryable() ? Map.of(HttpHeaders.RETRY_AFTER, "1") : Map.of();
    }
}
