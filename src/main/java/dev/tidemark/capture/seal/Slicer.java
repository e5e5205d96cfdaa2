package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Backlog;
import dev.tidemark.capture.intake.BacklogBatches;
import dev.tidemark.capture.intake.IntakeCursor;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.write.LogWriter;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Seals a large backlog in slices, so that a failure costs only one of them.
 * A second connection reads in the round's first snapshot. Only the sealer's thread calls it.
 */
@Singleton
class Slicer {
    /** In the first slice, and at least in any but the last. */
    static final int ROWS = 10_000;

    /**
     * A slice that took less is followed by one twice as large. Reading and encoding stand still during each commit, so
     * equal slices take a quarter longer. Slices must also stay well below {@link #STALLED_AFTER}.
     */
    private static final Duration SHORT_SLICE = Duration.ofMillis(250);

    /** Tells other replicas to stand back between slices. Nobody waits for it, and nothing but speed rests on it. */
    private static final String CLAIM = "pg_try_advisory_xact_lock(hashtextextended('tidemark.slicer', 0))";

    private static final Duration LOOK_EVERY = Duration.ofMillis(50);
    private static final Duration STALLED_AFTER = Duration.ofSeconds(2);

    private final Database database;
    private final SealingProgress progress;

    /** Where the log stood when another holder of the claim stopped moving it. */
    private long stalledAtVersion = -1;

    Slicer(Database database, SealingProgress progress) {
        this.progress = progress;
        this.database = database;
    }

    /**
     * Leaves the last slice's transaction open, with everything that its snapshot shows sealed, and returns its probe.
     * Empty, with nothing open, if it had to give way.
     */
    Optional<IntakeProbe> seal(SealingRound round, LogWriter log, IntakeProbe opening, Backlog backlog)
            throws SQLException {
        Optional<IntakeProbe> last = database.sealing(reader -> {
            IntakeProbe.share(log.connection(), reader);
            boolean claimed = Sql.one(reader, "select " + CLAIM, row -> row.getBoolean(1));
            if (!claimed && opening.version() != stalledAtVersion) {
                reader.rollback();
                standBack(log.connection());
                return Optional.empty();
            }
            try (var intake = new IntakeCursor(log, new BacklogBatches(log, backlog, reader))) {
                return sealSlices(round, log, intake, opening, claimed ? ROWS : Long.MAX_VALUE);
            }
        });
        // The claim has ended, so a replica that stood back queues for the next round.
        if (last.isPresent() && !last.get().equals(opening)) {
            log.notBefore(opening.startedAt());
            round.sealIntake(new Backlog(opening.snapshot()));
        }
        return last;
    }

    /** Waits while another replica gets on with the backlog. Taking turns would sort the rest anew for each slice. */
    private void standBack(Connection connection) throws SQLException {
        connection.rollback();
        connection.setAutoCommit(true);
        long version = -1;
        long movedNanos = System.nanoTime();
        while (System.nanoTime() - movedNanos < STALLED_AFTER.toNanos()) {
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
            var reached = Sql.first(
                    connection,
                    "select (select coalesce(max(version), 0) from tidemark.commit) where not " + CLAIM,
                    row -> row.getLong(1));
            if (reached.isEmpty()) {
                return;
            } else if (reached.get() != version) {
                version = reached.get();
                progress.advanced();
                movedNanos = System.nanoTime();
            }
        }
        stalledAtVersion = version;
    }

    private Optional<IntakeProbe> sealSlices(
            SealingRound round, LogWriter log, IntakeCursor intake, IntakeProbe opening, long firstRows)
            throws SQLException {
        IntakeProbe probe = opening;
        long rows = firstRows;
        for (long start = System.nanoTime(); round.seal(intake, rows); start = System.nanoTime()) {
            rows = System.nanoTime() - start < SHORT_SLICE.toNanos() ? 2 * rows : Math.max(ROWS, rows / 2);
            round.flush();
            Connection connection = log.connection();
            connection.commit();
            progress.advanced();
            // It gives way if a lock is not to be had. Whoever holds it, such as VACUUM FULL, may be waiting for the
            // reader with the application's writes queued behind, and PostgreSQL cannot see that deadlock.
            probe = IntakeProbe.openRound(connection, new Backlog(probe.snapshot()));
            if (probe == null
                    || !round.isWhereItLeftOff(probe)
                    || !Objects.equals(probe.watch(), opening.watch())
                    || !intake.isStillWaiting()) {
                connection.rollback();
                return Optional.empty();
            }
        }
        return Optional.of(probe);
    }
}
