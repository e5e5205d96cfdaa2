package dev.tidemark.capture;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Seals a large backlog in slices, so that clients can read the first while the rest is sealed and a failure costs only
 * one. A second connection reads in the round's first snapshot. Only the sealer's thread calls it.
 */
@Singleton
class Slicer {
    static final int ROWS = 10_000;

    /** Tells other replicas to stand back between slices. Nobody waits for it, and nothing but speed rests on it. */
    private static final String CLAIM = "select pg_try_advisory_xact_lock(hashtextextended('tidemark.slicer', 0))";

    private static final Duration STAND_BACK = Duration.ofMillis(100);

    private final Database database;
    private final CatalogStore catalogs;
    private final SliceWaiters waiters;
    private long stoodBackAtVersion = -1;

    Slicer(Database database, CatalogStore catalogs, SliceWaiters waiters) {
        this.database = database;
        this.catalogs = catalogs;
        this.waiters = waiters;
    }

    /**
     * Leaves the last slice's transaction open, with everything that its snapshot shows sealed, and returns its probe.
     * Returns null, with nothing open, if another replica has taken over.
     */
    @Nullable
    Probe seal(Round round, LogWriter log, Probe opening, Backlog backlog, @Nullable Catalog known) {
        return database.sealing(reader -> {
            Probe.share(log.connection(), reader);
            boolean claimed = Sql.one(reader, CLAIM, row -> row.getBoolean(1));
            // Taking turns would sort the rest of the backlog anew for each slice.
            if (!claimed && opening.version() != stoodBackAtVersion) {
                stoodBackAtVersion = opening.version();
                log.connection().rollback();
                LockSupport.parkNanos(STAND_BACK.toNanos());
                return null;
            }
            try (var intake = new IntakeCursor(log, backlog, reader)) {
                return sealSlices(round, log, intake, opening, known, claimed ? ROWS : Long.MAX_VALUE);
            }
        });
    }

    private @Nullable Probe sealSlices(
            Round round, LogWriter log, IntakeCursor intake, Probe opening, @Nullable Catalog known, long sliceRows)
            throws SQLException {
        var newcomers = new Backlog(opening.snapshot());
        Probe probe = opening;
        Catalog catalog = known;
        log.keepEntries();
        while (round.seal(intake, sliceRows)) {
            round.flush();
            Connection connection = log.connection();
            connection.commit();
            Mark after = Mark.endOf(probe.version(), probe.committedAt());
            var present = waiters.present();
            probe = RoundLock.open(connection, newcomers);
            if (!round.isWhereItLeftOff(probe) || !Objects.equals(probe.watch(), opening.watch())) {
                connection.rollback();
                return null;
            }
            catalog = catalogs.at(probe.generation(), catalog, connection);
            var head = new Head(
                    probe.version(),
                    probe.committedAt(),
                    Instant.EPOCH,
                    Objects.requireNonNull(probe.incarnation()),
                    catalog);
            present.accept(new Slice(after, head, log.keptEntries()));
            log.keepEntries();
        }
        log.dropEntries();
        if (!probe.equals(opening) && probe.backlog()) {
            log.notBefore(opening.startedAt());
            round.sealIntake(newcomers);
        }
        return probe;
    }
}
