package dev.tidemark.subscription;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.db.Database;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.read.History;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.Roster;
import dev.tidemark.subscription.state.SnapshotPlace;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.subscription.state.SubscriptionError;
import dev.tidemark.subscription.state.SubscriptionStore;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What an admin does to a subscription's delivery. */
@Singleton
class SubscriptionControls {
    private interface Change {
        void apply(Connection connection, Subscription locked) throws SQLException;
    }

    private final Database database;
    private final Sealer sealer;
    private final Roster roster;
    private final SubscriptionStore store;
    private final SubscriptionScopes scopes;
    private final Places places;
    private final AdminEvents events;

    SubscriptionControls(
            Database database,
            Sealer sealer,
            Roster roster,
            SubscriptionStore store,
            SubscriptionScopes scopes,
            Places places,
            AdminEvents events) {
        this.database = database;
        this.sealer = sealer;
        this.roster = roster;
        this.store = store;
        this.scopes = scopes;
        this.places = places;
        this.events = events;
    }

    void pause(Caller caller, String name) {
        change(caller, name, "pause", null, (connection, locked) -> store.pause(connection, locked.id()));
    }

    /** @param partial go on although entries were purged, which then count as a gap */
    void resume(Caller caller, String name, boolean partial) {
        Head head = sealer.awaitFresh();
        Mark horizon = horizon(roster.require(head, name), head);
        change(caller, name, "resume", partial ? Map.of("partial", true) : null, (connection, locked) -> {
            Bookmark bookmark = locked.bookmark();
            if (horizon.isAfter(bookmark.mark().max(bookmark.acceptedLoss()))) {
                if (!partial) {
                    throw new ApiException(
                            ErrorCode.TOKEN_EXPIRED,
                            SubscriptionError.of(History.expired()).message(),
                            "");
                }
                bookmark = (locked.definition().snapshots() ? bookmark.reloading() : bookmark).accepting(horizon);
            }
            store.restart(connection, locked.id(), bookmark, false);
        });
    }

    void rewind(Caller caller, String name, String typed) {
        String place = SubscriptionDefinition.place(typed);
        Subscription known = roster.require(sealer.awaitFresh(), name);
        SubscriptionError error = known.lastError();
        boolean skips = known.failed() && error != null && place.equals(error.skipTo());
        Bookmark to = skips
                ? Bookmark.of(Token.parse("to", place))
                : Bookmark.startingAt(
                        places.find("to", place, known),
                        place.equals(SubscriptionDefinition.SNAPSHOT)
                                ? SnapshotPlace.REWOUND
                                : known.bookmark().snapshot().keeping(table -> true));
        change(
                caller,
                name,
                "rewind",
                Map.of("to", skips ? "skipTo" : place, "version", to.mark().version()),
                (connection, locked) -> store.restart(connection, locked.id(), to, locked.paused()));
    }

    /** Returns the new secret. */
    String rotateSecret(Caller caller, String name) {
        var made = new AtomicReference<OutletSecrets>(OutletSecrets.NONE);
        change(caller, name, "rotate", null, (connection, locked) -> {
            if (locked.definition().webhook() == null) {
                throw new ApiException(
                        ErrorCode.CONFLICT,
                        name + " has no webhook, and so no signing secret.",
                        "Change a Kafka password with a PUT.");
            }
            store.setSecrets(
                    connection,
                    locked.id(),
                    made.updateAndGet(none -> locked.secrets().rotated()));
        });
        return Objects.requireNonNull(Objects.requireNonNull(made.get()).signing());
    }

    private Mark horizon(Subscription subscription, Head head) {
        try {
            Coverage coverage = scopes.cover(subscription, head);
            return database.snapshot(connection -> History.of(connection, head).horizonOf(coverage));
        } catch (ApiException problem) {
            if (SubscriptionScopes.isMissing(problem)) {
                return Mark.ORIGIN;
            }
            throw problem;
        }
    }

    private void change(Caller caller, String name, String action, @Nullable Object details, Change change) {
        database.transaction(connection -> {
            change.apply(connection, store.lock(connection, name));
            events.record(connection, caller, "subscription." + action, name, details);
            CatalogStore.announceChange(connection);
            return true;
        });
    }
}
