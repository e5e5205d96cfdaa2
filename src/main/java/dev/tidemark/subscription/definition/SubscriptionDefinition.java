package dev.tidemark.subscription.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Retention;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.FilterParameters;
import dev.tidemark.feed.listing.Order;
import dev.tidemark.feed.listing.RangeParameters;
import dev.tidemark.feed.search.SearchParameters;
import dev.tidemark.log.Op;
import dev.tidemark.problem.ApiException;
import dev.tidemark.rules.CollectionName;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What an admin asks for. Equal requests give equal definitions, however they were spelled. */
@Schema(
        description =
                "Which changes go where. With neither `webhook` nor `kafka`, a consumer reads and acknowledges them.")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SubscriptionDefinition(
        @Schema(description = "These tables, through renames. With no scope, the whole database.") @Nullable
        List<TableName> tables,

        @Nullable String schema,
        @Nullable String collection,

        @Schema(description = "This and the following filters are those of /v1/changes") @Nullable
        List<Op> op,

        @Nullable String column,
        @Nullable String actor,
        @Schema(implementation = Object.class) @Nullable JsonNode key,
        @Nullable Boolean related,
        @Schema(implementation = Object.class) @Nullable JsonNode where,
        @Nullable String search,
        @Schema(implementation = Object.class) @Nullable JsonNode context,
        @Nullable String dbUser,

        @Schema(
                description =
                        "`now` (the default), a token, a time, or `snapshot`: existing rows first, and again after a reset")
        String start,

        @Schema(
                description =
                        "How long beyond retention unsent entries are kept: an ISO 8601 duration or `forever`. `P7D` by default.")
        String maxLag,

        @Nullable WebhookTarget webhook,
        @Nullable KafkaTarget kafka) {

    public static final String NOW = "now";
    public static final String SNAPSHOT = "snapshot";

    public SubscriptionDefinition {
        if (tables != null && (tables.isEmpty() || tables.stream().anyMatch(Objects::isNull))) {
            throw ApiException.invalid(
                    "tables is empty, or has a null.", "Name a table, or leave it out for the whole database.");
        }
        if (Stream.of(tables, schema, collection).filter(Objects::nonNull).count() > 1) {
            throw ApiException.invalid(
                    "More than one of tables, schema and collection was given.",
                    "Give one, or none for the whole database.");
        }
        if (op != null && op.stream().anyMatch(Objects::isNull)) {
            throw ApiException.invalid("op has a null.", "List operations such as \"insert\".");
        }
        if (webhook != null && kafka != null) {
            throw ApiException.invalid("Both webhook and kafka were given.", "Make a subscription for each.");
        }
        tables = tables == null
                ? null
                : tables.stream()
                        .distinct()
                        .sorted(Comparator.comparing(TableName::toString))
                        .toList();
        schema = schema == null ? null : Identifier.display(Identifier.parse(schema));
        collection = collection == null ? null : CollectionName.parse(collection);
        op = op == null || op.isEmpty() ? null : op.stream().distinct().sorted().toList();
        key = given(key);
        related = Objects.equals(related, true) ? related : null;
        where = given(where);
        context = given(context);
        start = start == null ? NOW : place(start);
        maxLag = maxLag == null ? "P7D" : duration(maxLag);
    }

    /** A start or the target of a rewind. Letter case counts only in a token. */
    public static String place(String typed) {
        return Stream.of(NOW, SNAPSHOT)
                .filter(typed.strip()::equalsIgnoreCase)
                .findFirst()
                .orElse(typed.strip());
    }

    public boolean snapshots() {
        return start.equals(SNAPSHOT);
    }

    public boolean pushes() {
        return webhook != null || kafka != null;
    }

    public boolean holdsSecret() {
        return !equals(withoutSecrets());
    }

    /** Whether a snapshot would take the same rows of a table. */
    public boolean picksSameRowsAs(SubscriptionDefinition other) {
        return Arrays.asList(key, related, where, search)
                .equals(Arrays.asList(other.key, other.related, other.where, other.search));
    }

    public ChangeQuery query() {
        var filters = new FilterParameters(Objects.requireNonNullElse(op, List.of()), column, actor, text(key));
        return ChangeQuery.changes(new RangeParameters(null, null, null, null, false), null, filters, Order.ASC)
                .searching(new SearchParameters(text(where), search, text(context), dbUser), related != null);
    }

    public SubscriptionDefinition withoutSecrets() {
        return with(
                tables,
                webhook == null ? null : new WebhookTarget(webhook.url(), null),
                kafka == null ? null : kafka.withoutSecrets());
    }

    /** Admin events are kept for ever, and many receivers take a token in the URL's path or query. */
    public SubscriptionDefinition forRecord() {
        return with(tables, webhook == null ? null : webhook.origin(), kafka).withoutSecrets();
    }

    public SubscriptionDefinition withTables(List<TableName> names) {
        return with(names, webhook, kafka);
    }

    private SubscriptionDefinition with(
            @Nullable List<TableName> names, @Nullable WebhookTarget hook, @Nullable KafkaTarget broker) {
        return new SubscriptionDefinition(
                names,
                schema,
                collection,
                op,
                column,
                actor,
                key,
                related,
                where,
                search,
                context,
                dbUser,
                start,
                maxLag,
                hook,
                broker);
    }

    private static String duration(String typed) {
        try {
            return new Retention(typed).text();
        } catch (ApiException malformed) {
            throw ApiException.invalid(
                    "maxLag was \"" + typed + "\".", "Use an ISO 8601 duration such as P7D or PT12H, or forever.");
        }
    }

    private static @Nullable JsonNode given(@Nullable JsonNode json) {
        return json == null || json.isNull() ? null : json;
    }

    private static @Nullable String text(@Nullable JsonNode json) {
        return json == null ? null : json.toString();
    }
}
