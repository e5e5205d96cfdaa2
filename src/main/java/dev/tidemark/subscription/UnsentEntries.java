package dev.tidemark.subscription;

import dev.tidemark.catalog.Retention;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.retention.Reprieve;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.state.Roster;
import dev.tidemark.subscription.state.Subscription;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.function.IntPredicate;

/** Tells retention what subscriptions have yet to get. */
@Singleton
class UnsentEntries {
    private final Roster roster;
    private final SubscriptionScopes scopes;

    UnsentEntries(Roster roster, SubscriptionScopes scopes) {
        this.roster = roster;
        this.scopes = scopes;
    }

    void keep(@Observes Reprieve reprieve) {
        for (Subscription subscription : roster.all(reprieve.head())) {
            reprieve.keep(
                    tablesOf(subscription, reprieve.head()),
                    subscription.bookmark().mark(),
                    new Retention(subscription.definition().maxLag()));
        }
    }

    private IntPredicate tablesOf(Subscription subscription, Head head) {
        try {
            var ids = scopes.cover(subscription, head)
                    .tableIdsAfter(subscription.bookmark().mark().position());
            // Which tables hold related rows is known only by looking for them.
            return ids == null || subscription.definition().related() != null
                    ? table -> true
                    : Set.copyOf(ids)::contains;
        } catch (ApiException problem) {
            if (SubscriptionScopes.isMissing(problem)) {
                return table -> false;
            }
            throw problem;
        }
    }
}
