package dev.tidemark.subscription.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.time.Instant;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "What last went wrong. It stays after the subscription has recovered.",
        requiredProperties = {"at", "code", "message"})
public record SubscriptionError(
        Instant at,

        @Schema(
                description =
                        "`delivery_failed`, `gap`, `restored`, `failover`, or a problem's code such as `too_large` or `token_expired`")
        String code,

        String message,

        @Schema(description = "For an entry that is too large: rewind to this token to go on without it")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String skipTo) {

    public static SubscriptionError of(String code, String message) {
        return new SubscriptionError(Instant.now(), code, message, null);
    }

    /** The API's own advice is for a client that holds the token, so it is replaced. */
    public static SubscriptionError of(ApiException problem) {
        String message = switch (problem.code()) {
            case TOKEN_EXPIRED ->
                "Entries were purged before they were delivered."
                        + " Rewind to snapshot, or resume with partial=true to go on with what is kept.";
            case TOKEN_DIVERGED ->
                "Entries were delivered that the database has since lost in a restore or failover."
                        + " Rewind to snapshot, or resume to go on from where the database is.";
            default -> String.valueOf(problem.getMessage());
        };
        return of(problem.code().wireName(), message);
    }

    /** Whether trying again is of no use until an admin has acted. */
    public static boolean needsAdmin(ApiException problem) {
        return Set.of(ErrorCode.TOKEN_EXPIRED, ErrorCode.TOKEN_DIVERGED, ErrorCode.TOO_LARGE)
                .contains(problem.code());
    }
}
