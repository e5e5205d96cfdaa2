package dev.tidemark.capture.seal;

import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/**
 * Frees the intake's pages within seconds, where autovacuum takes a minute. Writers then reuse a few pages that are in
 * memory, which is cheaper than growing the file, and the file never shrinks.
 */
@Singleton
class IntakeVacuum {
    private static final Logger LOG = Logger.getLogger(IntakeVacuum.class);
    private static final int LEAST_ROWS = 10_000;

    /** While an old snapshot keeps the rows, each try reads more and frees nothing. */
    private static final int REST_PER_WORK = 20;

    private final Database database;
    private final RoundRunner rounds;
    private long sealedAtLastRun;
    private long sealedAtLastVacuum;
    private long restUntilNanos = System.nanoTime();

    IntakeVacuum(Database database, RoundRunner rounds) {
        this.database = database;
        this.rounds = rounds;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void run() {
        // Rows of the last second do not count: snapshots may still hold them, and clients are about to read them.
        long settled = sealedAtLastRun;
        sealedAtLastRun = rounds.sealedRows();
        long start = System.nanoTime();
        if (settled - sealedAtLastVacuum < LEAST_ROWS || start - restUntilNanos < 0) {
            return;
        }
        sealedAtLastVacuum = sealedAtLastRun;
        try {
            database.autoCommit(connection -> Sql.update(connection, "vacuum (skip_locked) tidemark.intake"));
        } catch (DatabaseException failure) {
            LOG.debug("The intake is left to autovacuum.", failure);
        }
        long end = System.nanoTime();
        restUntilNanos = end + (end - start) * REST_PER_WORK;
    }
}
