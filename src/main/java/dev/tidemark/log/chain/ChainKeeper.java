package dev.tidemark.log.chain;

import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.count.Tallies;
import dev.tidemark.problem.ApiException;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;

/** Extends the chain in the background, so that a digest, a purge or an erasure finds little left to do. */
@Singleton
class ChainKeeper {
    private static final Logger LOG = Logger.getLogger(ChainKeeper.class);

    /** Links never expire, so a trickle of changes gets few of them. This is also the longest that a rush defers it. */
    private static final Duration OVERDUE = Duration.ofMinutes(10);

    /** This many entries in the last five seconds mean that the sealer needs the processor more. */
    private static final int RUSH_ENTRIES = 10_000;

    private static final int REST_PER_WORK = 4;

    private record Backlog(long version, boolean fillsBlock, boolean overdue, boolean rush) {}

    private final Database database;
    private final Chain chain;
    private final Tallies tallies;
    private volatile boolean stopped;

    ChainKeeper(Database database, Chain chain, Tallies tallies) {
        this.chain = chain;
        this.database = database;
        this.tallies = tallies;
    }

    void stop(@Observes ShutdownEvent event) {
        stopped = true;
    }

    /** This does not hold back in a rush: the entries would leave memory, and cost twice as much later. */
    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void followTheSealer() {
        try {
            if (chain.extendFromMemory()) {
                tally();
            }
        } catch (ApiException failure) {
            LOG.debug("The newest entries are left to be chained from the log.", failure);
        }
    }

    @Scheduled(every = "15s", delayed = "15s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void keepUp() {
        try {
            boolean more = true;
            while (more && !stopped) {
                more = step();
            }
        } catch (ApiException failure) {
            LOG.warnf("The hash chain was not extended. %s", failure.getMessage());
        }
    }

    /** The tallies follow the chain, which knows when to hold back. */
    @Scheduled(every = "1m", delayed = "1m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void tally() {
        try {
            tallies.catchUp(database.autoCommit(Chain::coveredVersion));
        } catch (ApiException failure) {
            LOG.warnf("Entries were not tallied. %s", failure.getMessage());
        }
    }

    private boolean step() {
        long start = System.nanoTime();
        var backlog = database.transaction(ChainKeeper::backlog).orElse(null);
        if (backlog == null || !(backlog.overdue() || (backlog.fillsBlock() && !backlog.rush()))) {
            return false;
        }
        boolean done = database.transaction(connection -> Chain.extend(connection, backlog.version()));
        if (!backlog.overdue()) {
            LockSupport.parkNanos((System.nanoTime() - start) * REST_PER_WORK);
        }
        return !done;
    }

    private static Optional<Backlog> backlog(Connection connection) throws SQLException {
        return Sql.first(
                connection,
                """
                with next as (select * from tidemark.commit where version > ? order by version limit ?),
                     latest as (select * from tidemark.commit order by version desc limit ?)
                select (select max(version) from latest),
                       sum(entries) >= ?,
                       min(sealed_at) < now() - make_interval(secs => ?),
                       (select coalesce(sum(entries), 0) >= ? from latest where sealed_at > now() - interval '5 s')
                  from next having count(*) > 0""",
                row -> new Backlog(row.getLong(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
                Chain.coveredVersion(connection),
                Block.MAX_ENTRIES,
                RUSH_ENTRIES,
                Block.MAX_ENTRIES,
                OVERDUE.toSeconds(),
                RUSH_ENTRIES);
    }
}
