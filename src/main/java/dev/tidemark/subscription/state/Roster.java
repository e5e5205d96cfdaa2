package dev.tidemark.subscription.state;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows whether there are subscriptions, with one statement for each change of the catalog and none in between. */
@Singleton
public class Roster {
    private record Count(Epoch epoch, long all, long pushed) {}

    private static final String RESTORED =
            "This database is a restored, upgraded or cloned copy, so the receiver may hold"
                    + " changes that it lacks. Resume if it should go on feeding that receiver, or rewind to snapshot.";
    private static final String FAILOVER =
            "The database was promoted or recovered to an earlier point, so the receiver may hold"
                    + " changes that it lost. Delivery goes on. Resume to clear this state, or rewind to snapshot.";

    private final Database database;
    private final SubscriptionStore store;
    private @Nullable Count known;

    Roster(Database database, SubscriptionStore store) {
        this.database = database;
        this.store = store;
    }

    public boolean anyPushed(Head head) {
        return count(head).pushed() > 0;
    }

    public List<Subscription> all(Head head) {
        return count(head).all() == 0 ? List.of() : database.autoCommit(store::all);
    }

    public Subscription require(Head head, String name) {
        count(head);
        return database.autoCommit(connection -> store.require(connection, name));
    }

    /** A restore or failover begins an epoch too, so it is noticed here before anything is delivered. */
    private synchronized Count count(Head head) {
        if (known == null || !known.epoch().equals(head.epoch())) {
            known = database.autoCommit(connection -> {
                Count count = Sql.one(
                        connection,
                        "select count(*), count(*) filter (where pushed) from tidemark.subscription",
                        row -> new Count(head.epoch(), row.getLong(1), row.getLong(2)));
                if (count.all() > 0) {
                    noteOtherServer(connection);
                }
                return count;
            });
        }
        return known;
    }

    /** A copy, such as one for staging, must not feed production's receivers unasked. A failover must not stop them. */
    private void noteOtherServer(Connection connection) throws SQLException {
        Sql.update(
                connection,
                """
                update tidemark.subscription s
                   set failed = failed or s.home <> here.home, incomplete = true, home = here.home, timeline = here.timeline,
                       last_error = case when s.home <> here.home then ? when failed then last_error else ? end,
                       revision = revision + 1
                  from (select tidemark.home() as home, %s as timeline) here
                 where s.home <> here.home or s.timeline <> here.timeline""".formatted(SubscriptionStore.TIMELINE),
                store.write(SubscriptionError.of("restored", RESTORED)),
                store.write(SubscriptionError.of("failover", FAILOVER)));
    }
}
