package dev.tidemark.log.store;

import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.Work;
import dev.tidemark.log.Head;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sends reads to the streaming replica, if one is configured and has all that a head stands for. */
@Singleton
public class Standby {
    private record Outcome<T extends @Nullable Object>(T value) {}

    private static final Logger LOG = Logger.getLogger(Standby.class);

    /** Under steady writes a fresh head is always a moment ahead of the standby, so it gets that moment. */
    private static final int LOOKS = 4;

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(3);
    private static final Duration REST_IF_BEHIND = Duration.ofMillis(250);
    private static final Duration REST_IF_FAILING = Duration.ofSeconds(5);

    private final Database database;
    private final Counter served;
    private final Counter passedOver;
    private final AtomicBoolean failing = new AtomicBoolean();
    private volatile String recordedIncarnation = "";
    private volatile long restUntilNanos = System.nanoTime();

    Standby(Database database, MeterRegistry metrics) {
        this.database = database;
        served = metrics.counter("tidemark.standby.reads", "server", "standby");
        passedOver = metrics.counter("tidemark.standby.reads", "server", "primary");
    }

    /**
     * A read-only snapshot that has everything up to the head. If the standby fails or cancels a statement, the work
     * runs again on the primary, so it must leave nothing behind when it throws.
     */
    public <T extends @Nullable Object> T snapshot(Head head, Work<T> work) {
        if (!database.hasReplica()) {
            return database.snapshot(work);
        }
        Outcome<T> outcome = System.nanoTime() - restUntilNanos < 0 ? null : attempt(head, work);
        if (outcome != null) {
            served.increment();
            return outcome.value();
        }
        passedOver.increment();
        return database.snapshot(work);
    }

    private <T extends @Nullable Object> @Nullable Outcome<T> attempt(Head head, Work<T> work) {
        recordIncarnation(head);
        // Kept outside the transaction: work that has finished must not run again because its commit failed.
        var outcome = new AtomicReference<@Nullable Outcome<T>>();
        try {
            for (int look = 0; look < LOOKS && outcome.get() == null; look++) {
                LockSupport.parkNanos(look * BETWEEN_LOOKS.toNanos());
                database.replicaSnapshot(connection -> {
                    if (hasReached(connection, head)) {
                        outcome.set(new Outcome<>(work.run(connection)));
                    }
                    return outcome;
                });
            }
            failing.set(false);
            if (outcome.get() == null) {
                rest(REST_IF_BEHIND);
            }
        } catch (DatabaseException failure) {
            boolean serverFailed =
                    failure.code().retryable() && !failure.sqlState().startsWith("40") && !failure.isLockTimeout();
            rest(serverFailed ? REST_IF_FAILING : REST_IF_BEHIND);
            if (serverFailed && !failing.getAndSet(true)) {
                LOG.warn("The read replica cannot answer, so the primary does: " + failure.getMessage());
            }
        }
        return outcome.get();
    }

    /** A standby that still follows a former primary can have the head's commit, and after it rows that were lost. */
    private void recordIncarnation(Head head) {
        if (!recordedIncarnation.equals(head.incarnation())) {
            database.autoCommit(connection -> Sql.update(
                    connection,
                    "insert into tidemark.incarnation values (?) on conflict do nothing",
                    head.incarnation()));
            recordedIncarnation = head.incarnation();
        }
    }

    /** The generation covers erasures and purges, which need not make a commit of the log. */
    private static boolean hasReached(Connection connection, Head head) throws SQLException {
        return Sql.one(
                connection,
                """
                select pg_catalog.pg_is_in_recovery()
                   and exists (select from tidemark.incarnation where id = ?)
                   and (select sum(value) from tidemark.generation) >= ?
                   and (select coalesce(max(version), 0) from tidemark.commit) >= ?""",
                row -> row.getBoolean(1),
                head.incarnation(),
                head.catalog().generation(),
                head.version());
    }

    private void rest(Duration duration) {
        restUntilNanos = System.nanoTime() + duration.toNanos();
    }
}
