package dev.tidemark.subscription.courier;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;

/** Decides which replica serves a subscription. An advisory lock would tie up a connection, and outlive a frozen replica. */
@Singleton
class LeaseStore {
    /** @param untilNanos by {@link System#nanoTime}, and no later than in the database */
    record Lease(UUID id, String name, long revision, long untilNanos) {}

    private final UUID replica = UUID.randomUUID();
    private final Database database;

    LeaseStore(Database database) {
        this.database = database;
    }

    /** Renews this replica's leases, and takes those that have run out. Rows that others are changing wait for the next call. */
    List<Lease> renew() {
        long asked = System.nanoTime();
        return database.autoCommit(connection -> {
            Sql.update(connection, """
                    update tidemark.subscription set replica = ?, lease_until = now() + interval '10 seconds'
                     where id in (select id from tidemark.subscription
                                   where pushed and not paused and not failed and (replica = ? or lease_until < now())
                                     for update skip locked)""", replica, replica);
            return Sql.list(
                    connection,
                    """
                    select id, name, revision, (extract(epoch from lease_until - now()) * 1e9)::bigint
                      from tidemark.subscription
                     where pushed and not paused and not failed and replica = ? and lease_until > now()""",
                    row -> new Lease(
                            row.getObject(1, UUID.class), row.getString(2), row.getLong(3), asked + row.getLong(4)),
                    replica);
        });
    }

    void release() {
        database.autoCommit(connection -> Sql.update(
                connection,
                "update tidemark.subscription set replica = null, lease_until = '-infinity' where replica = ?",
                replica));
    }
}
