package dev.tidemark.subscription;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tidemark.log.Head;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.SubscriptionError;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        name = "Subscription",
        description = "A subscription, and how its delivery goes",
        requiredProperties = {"name", "definition", "outlet", "state", "lag", "gaps"})
public record SubscriptionStatus(
        String name,

        @Schema(description = "As a PUT takes it, without secrets")
        SubscriptionDefinition definition,

        @Schema(enumeration = {"webhook", "kafka", "acknowledged"})
        String outlet,

        State state,

        @Schema(
                description =
                        "A token of /v1/changes, up to which all has been delivered. Null while nothing of the scope is tracked.")
        @Nullable
        String position,

        Lag lag,
        @Nullable SubscriptionError lastError,

        @Schema(description = "The latest gaps that it has met since it was last resumed or rewound")
        List<NamedGap> gaps,

        @Nullable Instant deliveredAt,

        @Schema(description = "The webhook's signing secret, only in the answer that makes it")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        String secret) {

    static final String EXAMPLE = """
            {"name": "billing", "outlet": "webhook", "state": "active", "position": "EE3xAYsxASoAwOSn8bDJmQM2cFqV",
             "definition": {"tables": ["public.orders"], "start": "snapshot", "maxLag": "P7D", "webhook": {"url": "https://example.com/hook"}},
             "lag": {"seconds": 0, "since": null}, "lastError": null, "gaps": [], "deliveredAt": "2027-01-02T09:30:00Z"}""";

    @Schema(
            name = "SubscriptionState",
            description = "`incomplete` still delivers, but has met a gap or a failover. `failed` waits for an admin.")
    public enum State {
        ACTIVE,
        SNAPSHOTTING,
        INCOMPLETE,
        RETRYING,
        PAUSED,
        FAILED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Schema(
            name = "SubscriptionLag",
            description = "The age and commit time of the oldest entry that it has yet to pass",
            requiredProperties = "seconds")
    public record Lag(double seconds, @Nullable Instant since) {
        static final Lag NONE = new Lag(0, null);

        static Lag since(Instant oldest, Head head) {
            return new Lag(
                    Math.max(0, Duration.between(oldest, head.checkedAt()).toMillis()) / 1000.0, oldest);
        }
    }

    SubscriptionStatus withSecret(@Nullable String made) {
        return new SubscriptionStatus(
                name, definition, outlet, state, position, lag, lastError, gaps, deliveredAt, made);
    }
}
