package dev.tidemark.problem;

import com.fasterxml.jackson.core.JsonProcessingException;
import jakarta.ws.rs.WebApplicationException;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Finds the problem that a caller should see for any failure. */
public final class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);

    private Problems() {}

    /** A failure that is not the caller's is logged, and none of its text goes out. */
    public static Problem from(Throwable failure) {
        // Jackson and the REST layer wrap what a constructor or a parameter's converter throws.
        var refusal = cause(failure, ApiException.class);
        if (refusal.isPresent() && refusal.get().code() != ErrorCode.INTERNAL) {
            return refusal.get().problem();
        }
        if (failure instanceof WebApplicationException http
                && http.getResponse().getStatus() < 500) {
            return cause(failure, JsonProcessingException.class)
                    .map(JsonProblems::from)
                    .orElseGet(() -> forStatus(http));
        }
        LOG.error("A request failed", failure);
        return Problem.of(ErrorCode.INTERNAL, "The service failed on this request. Its log has the cause.");
    }

    /** The first failure of the type among this one and its causes. */
    public static <T extends Throwable> Optional<T> cause(Throwable failure, Class<T> type) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (type.isInstance(link)) {
                return Optional.of(type.cast(link));
            }
        }
        return Optional.empty();
    }

    private static Problem forStatus(WebApplicationException failure) {
        int status = failure.getResponse().getStatus();
        // JAX-RS reports a parameter that it cannot convert as a 404 with a cause.
        return switch (status == 404 && failure.getCause() != null ? 400 : status) {
            case 404 -> Problem.of(ErrorCode.NOT_FOUND, "No operation has this path. /q/swagger-ui lists them all.");
            case 405 ->
                Problem.of(
                        ErrorCode.METHOD_NOT_ALLOWED,
                        "This path does not take this method. /q/swagger-ui lists those that it takes.");
            case 406 ->
                Problem.of(
                        ErrorCode.NOT_ACCEPTABLE,
                        "This operation cannot answer in the format that Accept names. Leave that header out.");
            case 413 -> Problem.of(ErrorCode.TOO_LARGE, "The body is over the size limit. Send it in smaller parts.");
            case 415 ->
                Problem.of(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "The body must be JSON. Send it as application/json.");
            default ->
                Problem.of(
                        ErrorCode.INVALID_REQUEST,
                        "A parameter or header cannot be read. Compare the request with /q/swagger-ui.");
        };
    }
}
