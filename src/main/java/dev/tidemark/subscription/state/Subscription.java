package dev.tidemark.subscription.state;

import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.problem.ApiException;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A subscription as it is stored. The migration that makes its table explains the members. */
public record Subscription(
        UUID id,
        String name,
        SubscriptionDefinition definition,
        OutletSecrets secrets,
        long namedAt,
        long revision,
        Bookmark bookmark,
        @Nullable Instant deliveredAt,
        boolean paused,
        boolean retrying,
        boolean failed,
        boolean incomplete,
        List<NamedGap> gaps,
        @Nullable SubscriptionError lastError) {

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_.-]{0,62}");

    public static Subscription created(
            String name, SubscriptionDefinition definition, OutletSecrets secrets, long namedAt, Bookmark bookmark) {
        return new Subscription(
                UUID.randomUUID(),
                name,
                definition,
                secrets,
                namedAt,
                0,
                bookmark,
                null,
                false,
                false,
                false,
                false,
                List.of(),
                null);
    }

    public static String parseName(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw ApiException.invalid(
                    "That is not a subscription's name.",
                    "Use up to 63 letters, digits, '_', '.' and '-', starting with a letter or digit.");
        }
        return name;
    }
}
