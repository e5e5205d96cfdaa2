package dev.tidemark.problem;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The stable codes that clients branch on, each with its HTTP status. */
public enum ErrorCode {
    INVALID_REQUEST(400, "Invalid request"),
    INVALID_TOKEN(400, "Invalid token"),
    TOKEN_SCOPE_MISMATCH(400, "Token is for another scope"),
    UNAUTHENTICATED(401, "Not authenticated"),
    FORBIDDEN(403, "Forbidden"),
    NOT_FOUND(404, "Not found"),
    TABLE_NOT_TRACKED(404, "Table is not tracked"),
    METHOD_NOT_ALLOWED(405, "Method not allowed"),
    NOT_ACCEPTABLE(406, "Format not available"),
    CONFLICT(409, "Conflict"),
    ON_HOLD(409, "History is on hold"),
    TOKEN_EXPIRED(410, "Token is older than retention"),
    TOKEN_DIVERGED(410, "Token is from another history"),
    HISTORY_INCOMPLETE(410, "History is incomplete"),
    TOO_LARGE(413, "Too large"),
    UNSUPPORTED_MEDIA_TYPE(415, "Unsupported media type"),
    KEY_REQUIRED(422, "Table has no key"),
    RATE_LIMITED(429, "Too many requests"),
    INTERNAL(500, "Internal error"),
    UNAVAILABLE(503, "Unavailable");

    private final int status;
    private final String title;

    ErrorCode(int status, String title) {
        this.status = status;
        this.title = title;
    }

    public int status() {
        return status;
    }

    public String title() {
        return title;
    }

    /** The code as clients see it, such as {@code token_expired}. */
    @JsonValue
    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the same request may succeed later, so that the answer carries {@code Retry-After}. */
    public boolean retryable() {
        return this == RATE_LIMITED || this == UNAVAILABLE;
    }
}
