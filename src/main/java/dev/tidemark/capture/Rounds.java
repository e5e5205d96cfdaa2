package dev.tidemark.capture;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Brings the log up to date: decides whether a round is needed, and runs it. Only the sealer's thread calls it. */
@Singleton
class Rounds {
    /** The last look at the database that left nothing unsealed, and the head that it gave. */
    private record Checkpoint(SealerMemory memory, Probe probe, Head head) {}

    private static final Duration COMPARE_EVERY = Duration.ofSeconds(5);
    private static final Duration READ_EVERYTHING_EVERY = Duration.ofMinutes(1);

    private final Database database;
    private final CatalogStore catalogs;
    private final Shapes shapes;
    private final Counter sealedRows;
    private final AtomicBoolean newLayouts = new AtomicBoolean();
    private @Nullable Checkpoint last;
    private String comparedSnapshot = "";

    /** While each round finds rows, the next finished transaction is taken to have some too, which saves a glance. */
    private boolean expectingRows;

    private long comparedNanos;
    private long readEverythingNanos;

    Rounds(Database database, CatalogStore catalogs, Shapes shapes, MeterRegistry meters) {
        this.database = database;
        this.catalogs = catalogs;
        this.shapes = shapes;
        sealedRows = Counter.builder("tidemark.sealed.rows")
                .description("Intake rows that this replica has sealed")
                .register(meters);
    }

    /** Whether a layout was stored since the last call, which writers can be told to use. Any thread may ask. */
    boolean takeNewLayouts() {
        return newLayouts.getAndSet(false);
    }

    Head catchUp(Connection connection, Instant settleUntil) throws SQLException {
        Checkpoint previous = last;
        // Whatever fails below, the next call starts from what the database says.
        last = null;
        Checkpoint next = previous == null ? null : confirm(connection, previous, settleUntil);
        while (next == null) {
            next = seal(connection, previous, settleUntil);
            previous = null;
        }
        last = next;
        return next.head();
    }

    /** Null if a round is needed. */
    private @Nullable Checkpoint confirm(Connection connection, Checkpoint previous, Instant settleUntil)
            throws SQLException {
        if (elapsed(readEverythingNanos, READ_EVERYTHING_EVERY)) {
            return null;
        }
        // A round's own commit has moved the snapshot, so there is no point in asking whether anything has.
        Probe probe = previous.probe().backlog()
                ? null
                : previous.probe().renew(connection).orElse(null);
        if (probe == null && expectingRows && !previous.probe().backlog()) {
            return null;
        } else if (probe == null) {
            probe = Probe.glance(connection, new Backlog(previous.probe().snapshot()));
        }
        Catalog catalog = previous.head().catalog();
        if (probe.backlog()
                || !previous.memory().incarnation.equals(probe.incarnation())
                || probe.generation() != catalog.generation()
                || mustCompare(previous.probe(), probe)
                || mustRaiseFloor(probe, settleUntil)) {
            return null;
        }
        var head = new Head(
                probe.version(), probe.committedAt(), probe.startedAt(), previous.memory().incarnation, catalog);
        return new Checkpoint(previous.memory(), probe, head);
    }

    /** Null if the round had to give way and must be run again. */
    private @Nullable Checkpoint seal(Connection connection, @Nullable Checkpoint before, Instant settleUntil)
            throws SQLException {
        boolean readEverything = before == null || elapsed(readEverythingNanos, READ_EVERYTHING_EVERY);
        Backlog backlog = before == null || readEverything
                ? Backlog.EVERYTHING
                : new Backlog(before.probe().snapshot());
        Probe probe = RoundLock.open(connection, backlog);
        String incarnation = probe.incarnation();
        if (incarnation == null || (before != null && !incarnation.equals(before.memory().incarnation))) {
            Sql.update(connection, "insert into tidemark.boot select where not exists (select from tidemark.boot)");
            connection.commit();
            return null;
        }
        if (before == null) {
            shapes.forgetAll();
        }
        SealerMemory memory = before == null ? new SealerMemory(incarnation, probe.startedAt()) : before.memory();
        if (memory.states.generation() != probe.sealerGeneration()) {
            memory.states.reload(connection, probe.sealerGeneration());
        }
        Instant earliest = before == null
                ? probe.floor()
                : latest(probe.floor(), before.probe().startedAt());

        try (var log = new LogWriter(connection, probe, earliest, memory.anchors)) {
            var round = new Round(memory, log);
            long sealed = 0;
            // After a failure there is no checkpoint, so the next try needs only one connection.
            if (before != null && probe.isWorthSharing()) {
                sealed = database.sealing(reader -> round.sealIntake(backlog, Probe.share(connection, reader)));
            } else if (probe.backlog()) {
                sealed = round.sealIntake(backlog, null);
            }
            if (before == null || !Objects.equals(before.probe().watch(), probe.watch())) {
                memory.sightings.clear();
            }
            if (before == null || round.sawSchemaChange() || mustCompare(before.probe(), probe)) {
                round.compareCatalogs(probe.startedAt());
                comparedSnapshot = probe.snapshot();
                comparedNanos = System.nanoTime();
            }
            log.flush();
            memory.states.save(log.connection());
            if (mustRaiseFloor(probe, settleUntil)) {
                Sql.update(connection, "update tidemark.time_floor set at = greatest(at, ?)", probe.startedAt());
            }
            long generation = probe.generation() - probe.sealerGeneration() + memory.states.generation();
            Catalog catalog = before != null && before.head().catalog().generation() == generation
                    ? before.head().catalog()
                    : catalogs.load(connection);
            connection.commit();

            sealedRows.increment((double) sealed);
            expectingRows = sealed > 0;
            newLayouts.compareAndSet(false, round.sawNewLayout());
            readEverythingNanos = readEverything ? System.nanoTime() : readEverythingNanos;
            var head = new Head(log.lastVersion(), log.lastCommittedAt(), probe.startedAt(), incarnation, catalog);
            return new Checkpoint(memory, probe, head);
        }
    }

    /** Without event triggers, any finished transaction may have been a migration. */
    private boolean mustCompare(Probe previous, Probe probe) {
        return !Objects.equals(previous.watch(), probe.watch())
                || (!probe.snapshot().equals(comparedSnapshot)
                        && (probe.watch() == null || elapsed(comparedNanos, COMPARE_EVERY)));
    }

    private static boolean mustRaiseFloor(Probe probe, Instant settleUntil) {
        return settleUntil.isAfter(latest(probe.floor(), probe.committedAt()));
    }

    private static Instant latest(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static boolean elapsed(long sinceNanos, Duration period) {
        return System.nanoTime() - sinceNanos >= period.toNanos();
    }
}
