package dev.tidemark.subscription.state;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.History;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes how delivery goes. */
@Singleton
public class ProgressStore {
    private static final int GAPS_KEPT = 20;

    private final Database database;
    private final SubscriptionStore store;

    ProgressStore(Database database, SubscriptionStore store) {
        this.database = database;
        this.store = store;
    }

    /**
     * Moves the bookmark, unless a rewind or another replica has moved it. Returns whether the subscription is still as
     * given. The commit does not wait for the disk, since losing it only repeats a page.
     */
    public boolean advance(Subscription subscription, Bookmark from, Bookmark to, boolean delivered) {
        return database.autoCommit(connection -> Sql.first(
                        connection,
                        """
                update tidemark.subscription
                   set bookmark = ?, retrying = false, delivered_at = case when ? then now() else delivered_at end
                 where id = ? and bookmark = ?
                returning revision, set_config('synchronous_commit', 'off', true)""",
                        row -> row.getLong(1) == subscription.revision(),
                        to.toString(),
                        delivered,
                        subscription.id(),
                        from.toString())
                .orElse(false));
    }

    /** Whether no admin has changed or deleted it since it was read. */
    public boolean isCurrent(Subscription subscription) {
        return database.autoCommit(connection -> Sql.one(
                connection,
                "select exists (select from tidemark.subscription where id = ? and revision = ?)",
                row -> row.getBoolean(1),
                subscription.id(),
                subscription.revision()));
    }

    /** For a subscription that the transaction has locked. */
    public void acknowledge(Connection connection, UUID id, Bookmark to) throws SQLException {
        Sql.update(
                connection,
                "update tidemark.subscription set bookmark = ?, delivered_at = now() where id = ?",
                to.toString(),
                id);
    }

    /** Unless an admin has changed the subscription since. A final error ends delivery until an admin acts. */
    public void report(Subscription subscription, SubscriptionError error, boolean isFinal) {
        database.autoCommit(connection -> Sql.update(
                connection, """
                update tidemark.subscription set last_error = ?, retrying = not ?, failed = ?
                 where id = ? and revision = ? and not failed""", store.write(error), isFinal, isFinal, subscription.id(), subscription.revision()));
    }

    /** Whatever its revision, which the restore may have taken back. */
    public void reportLostCommits(Subscription subscription) {
        database.autoCommit(connection -> Sql.update(
                connection,
                "update tidemark.subscription set last_error = ?, failed = true, revision = revision + 1 where id = ?",
                store.write(SubscriptionError.of(History.diverged())),
                subscription.id()));
    }

    public void reportGaps(Subscription subscription, List<NamedGap> met) {
        database.transaction(connection -> {
            var known = store.lock(connection, subscription.name()).gaps();
            if (known.containsAll(met)) {
                return 0;
            }
            var all = merged(known, met);
            NamedGap newest = all.get(all.size() - 1);
            var error = SubscriptionError.of(
                    "gap",
                    "Not all that happened to " + newest.table() + " can be delivered (" + newest.reason()
                            + "). Delivery goes on. Resume to clear this state.");
            return Sql.update(
                    connection,
                    "update tidemark.subscription set gaps = ?, last_error = ?, incomplete = true where id = ?",
                    store.write(all),
                    store.write(error),
                    subscription.id());
        });
    }

    /** The latest gaps. One that has ended replaces its open form. */
    public static List<NamedGap> merged(List<NamedGap> known, List<NamedGap> met) {
        var all = new LinkedHashMap<List<Object>, NamedGap>();
        Stream.concat(known.stream(), met.stream())
                .forEach(gap -> all.put(List.of(gap.table(), gap.reason(), String.valueOf(gap.from())), gap));
        return all.values().stream().skip(Math.max(0, all.size() - GAPS_KEPT)).toList();
    }
}
