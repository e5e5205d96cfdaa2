package dev.tidemark.subscription;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.feed.changes.MatchingEntries;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.kafka.KafkaClients;
import dev.tidemark.subscription.outlet.DeliveryFailure;
import dev.tidemark.subscription.outlet.Destinations;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.Roster;
import dev.tidemark.subscription.state.SnapshotPlace;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.subscription.state.SubscriptionStore;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Saves and deletes subscriptions, for the API and for a configuration document. */
@Singleton
public class Subscriptions {
    /**
     * A definition that has been checked, and not yet stored.
     *
     * @param before what it replaces
     */
    public record Prepared(@Nullable Subscription before, Subscription after, boolean changes) {
        public boolean isNew() {
            return before == null;
        }

        /** The signing secret, if this makes one. */
        @Nullable
        String newSecret() {
            return before == null || before.secrets().signing() == null
                    ? after.secrets().signing()
                    : null;
        }
    }

    /** Each has a thread, and perhaps a producer with its buffer. */
    static final int MOST = 50;

    private final Database database;
    private final LogStore log;
    private final Roster roster;
    private final SubscriptionStore store;
    private final SubscriptionScopes scopes;
    private final MatchingEntries filters;
    private final Places places;
    private final AdminEvents events;

    Subscriptions(
            Database database,
            LogStore log,
            Roster roster,
            SubscriptionStore store,
            SubscriptionScopes scopes,
            MatchingEntries filters,
            Places places,
            AdminEvents events) {
        this.database = database;
        this.log = log;
        this.roster = roster;
        this.store = store;
        this.scopes = scopes;
        this.filters = filters;
        this.places = places;
        this.events = events;
    }

    /** By name, with today's table names and no secret. */
    public Map<String, SubscriptionDefinition> definitions(Head head) {
        var byName = new TreeMap<String, SubscriptionDefinition>();
        roster.all(head).forEach(each -> byName.put(each.name(), SubscriptionScopes.present(each, head.catalog())));
        return byName;
    }

    /**
     * Throws with the cause if the definition cannot work. It may wait for a broker, so call it outside a transaction.
     *
     * @param mayNameMissing whether tables and columns may come later
     */
    public Prepared prepare(Head head, String typedName, SubscriptionDefinition given, boolean mayNameMissing) {
        String name = Subscription.parseName(typedName);
        Places.requireReadable("start", given.start());
        Subscription before =
                database.autoCommit(connection -> store.find(connection, name)).orElse(null);
        var definition = given.withoutSecrets();
        OutletSecrets secrets = before == null
                ? OutletSecrets.NONE.updatedBy(given, null)
                : before.secrets().updatedBy(given, before.definition());
        if (before != null
                && secrets.equals(before.secrets())
                && (store.isSame(definition, before.definition())
                        || store.isSame(definition, SubscriptionScopes.present(before, head.catalog())))) {
            return new Prepared(before, before, false);
        }
        // Names that are given again keep their tables, although those may have been renamed since.
        boolean sameTables = before != null
                && Objects.equals(definition.tables(), before.definition().tables());
        long namedAt = before != null && sameTables ? before.namedAt() : head.version();
        var after = Subscription.created(
                name, definition, secrets, namedAt, Bookmark.startingAt(Mark.of(head), SnapshotPlace.START));
        if (!mayNameMissing) {
            requireSelection(after, head, sameTables);
        }
        if (before == null
                || !secrets.equals(before.secrets())
                || !Objects.equals(definition.webhook(), before.definition().webhook())
                || !Objects.equals(definition.kafka(), before.definition().kafka())) {
            requireOutlet(definition, secrets);
        }
        if (before == null && !Places.isPresent(definition.start())) {
            var start = Bookmark.startingAt(places.find("start", definition.start(), after), SnapshotPlace.START);
            after = Subscription.created(name, definition, secrets, namedAt, start);
        }
        return new Prepared(before, after, true);
    }

    /** A subscription that exists keeps its position. */
    public void save(Connection connection, Caller caller, Prepared prepared) throws SQLException {
        if (!prepared.changes()) {
            return;
        }
        Subscription after = prepared.after();
        if (prepared.before() == null) {
            insert(connection, after);
        } else {
            Subscription stored = store.lock(connection, after.name());
            if (!stored.id().equals(prepared.before().id())
                    || !stored.secrets().equals(prepared.before().secrets())) {
                throw changedMeanwhile(after);
            }
            boolean otherRows = after.definition().snapshots()
                    && !(stored.definition().snapshots() && stored.definition().picksSameRowsAs(after.definition()));
            store.redefine(
                    connection,
                    stored.id(),
                    after,
                    otherRows ? stored.bookmark().reloading() : stored.bookmark());
        }
        events.record(
                connection,
                caller,
                "subscription.set",
                after.name(),
                after.definition().forRecord());
        CatalogStore.announceChange(connection);
    }

    public void delete(Connection connection, Caller caller, String typedName) throws SQLException {
        Subscription stored = store.lock(connection, Subscription.parseName(typedName));
        store.delete(connection, stored.id());
        events.record(connection, caller, "subscription.delete", stored.name(), null);
        CatalogStore.announceChange(connection);
    }

    private void insert(Connection connection, Subscription added) throws SQLException {
        if (store.count(connection) >= MOST) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "There are " + MOST + " subscriptions, which is the limit.",
                    "Delete one, or let several consumers share a Kafka topic.");
        }
        if (!store.insert(connection, added)) {
            throw changedMeanwhile(added);
        }
    }

    private void requireSelection(Subscription subscription, Head head, boolean knownTables) {
        var definition = subscription.definition();
        if (definition.tables() != null && !knownTables) {
            definition.tables().forEach(head.catalog()::require);
        }
        Coverage coverage = scopes.cover(subscription, head);
        if (definition.tables() != null && definition.snapshots()) {
            coverage.tables().forEach(Table::requireKey);
        }
        log.snapshot(filters.of(definition.query(), coverage)::entries);
    }

    private static void requireOutlet(SubscriptionDefinition definition, OutletSecrets secrets) {
        try {
            if (definition.webhook() != null) {
                Destinations.resolve(definition.webhook().uri().getHost());
            } else if (definition.kafka() != null) {
                KafkaClients.check(definition.kafka(), secrets);
            }
        } catch (DeliveryFailure failure) {
            throw ApiException.invalid(
                    String.valueOf(failure.getMessage()),
                    definition.webhook() != null
                            ? "Check webhook.url."
                            : "Check kafka.bootstrapServers and kafka.properties.");
        }
    }

    private static ApiException changedMeanwhile(Subscription subscription) {
        return new ApiException(
                ErrorCode.UNAVAILABLE,
                "Another request changed the subscription " + subscription.name() + " meanwhile.",
                "Try again.");
    }
}
