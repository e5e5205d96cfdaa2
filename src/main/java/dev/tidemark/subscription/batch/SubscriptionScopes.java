package dev.tidemark.subscription.batch;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Scopes;
import dev.tidemark.log.Head;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Subscription;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Finds the tables that a subscription stands for now. */
@Singleton
public class SubscriptionScopes {
    static final Caller READER = Caller.admin("subscription");

    private final Scopes scopes;

    SubscriptionScopes(Scopes scopes) {
        this.scopes = scopes;
    }

    /** Blocks. Throws a 404 if nothing of the scope is tracked. */
    public Coverage cover(Subscription subscription, Head head) {
        var definition = subscription.definition();
        if (definition.tables() == null) {
            try {
                return scopes.cover(
                                new ScopeParameters(List.of(), definition.schema(), definition.collection()),
                                head,
                                READER)
                        .join();
            } catch (CompletionException failure) {
                throw failure.getCause() instanceof ApiException problem ? problem : failure;
            }
        }
        var names = definition.tables().stream()
                .flatMap(name -> holders(subscription, name, head.catalog()).stream())
                .toList();
        return Coverage.tables(names.isEmpty() ? definition.tables() : names, head.catalog(), READER);
    }

    /** Whether {@link #cover} failed only because the scope does not exist, or not yet. */
    public static boolean isMissing(ApiException problem) {
        return problem.code() == ErrorCode.TABLE_NOT_TRACKED || problem.code() == ErrorCode.NOT_FOUND;
    }

    /** A configuration document may name tables that are yet to come, and so also misspell one. */
    public static List<TableName> neverTracked(Subscription subscription, Catalog catalog) {
        return Objects.requireNonNullElse(subscription.definition().tables(), List.<TableName>of()).stream()
                .filter(name -> holders(subscription, name, catalog).isEmpty())
                .toList();
    }

    /** The definition, with the names that its tables have now. */
    public static SubscriptionDefinition present(Subscription subscription, Catalog catalog) {
        var definition = subscription.definition();
        if (definition.tables() == null) {
            return definition;
        }
        return definition.withTables(definition.tables().stream()
                .flatMap(name -> {
                    var holders = holders(subscription, name, catalog);
                    return holders.isEmpty() ? Stream.of(name) : holders.stream();
                })
                .toList());
    }

    /**
     * When a table is renamed and another takes its name, either may be the one that is written from then on. So both are
     * followed, but for a filter by key, which needs one table and keeps to the name.
     */
    private static List<TableName> holders(Subscription subscription, TableName name, Catalog catalog) {
        var names = catalog.holdersOf(name, subscription.namedAt())
                .map(catalog::heirOf)
                .map(Table::name)
                .distinct()
                .toList();
        return subscription.definition().key() != null && names.size() > 1
                ? names.subList(names.size() - 1, names.size())
                : names;
    }
}
