package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Backlog;
import dev.tidemark.capture.recovery.RoundPlan;
import dev.tidemark.capture.recovery.RoundPlanner;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.write.LogWriter;
import dev.tidemark.log.write.UnchainedEntries;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Brings the log up to date: decides whether a round is needed, and runs it. Only the sealer's thread calls it. */
@Singleton
public class RoundRunner {
    /** The last look at the database that left nothing unsealed, and the head that it gave. */
    private record Checkpoint(SealerMemory memory, IntakeProbe probe, Head head) {}

    /** What a round takes over from the one before. None of its transactions can have committed before {@code earliest}. */
    private record RoundStart(
            SealerMemory memory, @Nullable Catalog catalog, Instant earliest, boolean comparesCatalogs) {}

    private static final Duration COMPARE_EVERY = Duration.ofSeconds(5);
    private static final Duration SHORT_TRANSACTION = Duration.ofMillis(2);
    private static final Duration READ_EVERYTHING_EVERY = Duration.ofMinutes(1);

    private final CatalogStore catalogs;
    private final Shapes shapes;
    private final Slicer slicer;
    private final RoundPlanner planner;
    private final SealingProgress progress;
    private final UnchainedEntries unchained;
    private final Event<LargeRound> largeRounds;
    private final AtomicLong sealedRows = new AtomicLong();
    private final AtomicBoolean newLayouts = new AtomicBoolean();
    private @Nullable Checkpoint last;
    private volatile @Nullable Slice lastRound;
    private String incarnation = "";
    private String comparedSnapshot = "";

    /** While each round finds rows, the next finished transaction is taken to have some too, which saves a glance. */
    private boolean expectingRows;

    private long newWriterNanos;
    private long comparedNanos;
    private long readEverythingNanos;

    RoundRunner(
            CatalogStore catalogs,
            Shapes shapes,
            Slicer slicer,
            RoundPlanner planner,
            SealingProgress progress,
            UnchainedEntries unchained,
            Event<LargeRound> largeRounds,
            MeterRegistry meters) {
        this.largeRounds = largeRounds;
        this.unchained = unchained;
        this.catalogs = catalogs;
        this.shapes = shapes;
        this.slicer = slicer;
        this.planner = planner;
        this.progress = progress;
        FunctionCounter.builder("tidemark.sealed.rows", sealedRows, AtomicLong::doubleValue)
                .description("Intake rows that this replica has sealed")
                .register(meters);
    }

    /** How many intake rows this replica has sealed since it started. Any thread may ask. */
    long sealedRows() {
        return sealedRows.get();
    }

    /** Whether a writer has spelt out a layout since the last call, which is stored by now. Any thread may ask. */
    public boolean takeNewLayouts() {
        return newLayouts.getAndSet(false);
    }

    /** What the last whole round sealed, with its entries if they were few. Any thread may ask. */
    @Nullable
    Slice lastRound() {
        return lastRound;
    }

    /** Whether the last look found nothing finished, but a transaction that had only just begun to write. */
    boolean expectsCommit() {
        return last != null && last.probe().newWriters() > 0 && !elapsed(newWriterNanos, SHORT_TRANSACTION);
    }

    Head catchUp(Connection connection, Instant settleUntil) throws SQLException {
        Checkpoint previous = last;
        // Whatever fails below, the next call starts from what the database says.
        last = null;
        SealerMemory memory = previous == null ? null : previous.memory();
        Checkpoint next = previous == null ? null : confirm(connection, previous, settleUntil);
        while (next == null) {
            Backlog backlog = previous == null || elapsed(readEverythingNanos, READ_EVERYTHING_EVERY)
                    ? Backlog.EVERYTHING
                    : new Backlog(previous.probe().snapshot());
            IntakeProbe probe = RoundLock.open(connection, backlog);
            if (!incarnation.equals(probe.incarnation())) {
                meetServer(connection, probe);
                previous = null;
                memory = null;
                continue;
            }
            if (memory == null) {
                shapes.forgetAll();
                memory = new SealerMemory(incarnation, probe.startedAt());
            }
            RoundStart start =
                    previous == null ? new RoundStart(memory, null, probe.floor(), true) : goOnFrom(previous, probe);
            next = runRound(connection, probe, backlog, start, settleUntil);
            planner.succeeded();
        }
        last = next;
        return next.head();
    }

    /** Null if a round is needed. */
    private @Nullable Checkpoint confirm(Connection connection, Checkpoint previous, Instant settleUntil)
            throws SQLException {
        if (elapsed(readEverythingNanos, READ_EVERYTHING_EVERY) || planner.isRetryDue(previous.memory().setAside)) {
            return null;
        }
        // Normally an unchanged snapshot proves that nothing has committed, and the intake need not be read.
        // After a round that wrote, its own commit has changed the snapshot, so that shortcut cannot apply.
        IntakeProbe probe = previous.probe().backlog()
                ? null
                : previous.probe().renew(connection).orElse(null);
        if (probe == null && expectingRows && !previous.probe().backlog()) {
            return null;
        } else if (probe == null) {
            probe = IntakeProbe.glance(connection, new Backlog(previous.probe().snapshot()));
        }
        if (probe.newWriters() > previous.probe().newWriters()) {
            newWriterNanos = System.nanoTime();
        }
        Catalog catalog = previous.head().catalog();
        if (probe.backlog()
                || !incarnation.equals(probe.incarnation())
                || probe.generation() != catalog.generation()
                || mustCompare(previous.probe(), probe)
                || mustRaiseFloor(probe, settleUntil)) {
            return null;
        }
        var head = new Head(probe.version(), probe.committedAt(), probe.startedAt(), incarnation, catalog);
        return new Checkpoint(previous.memory(), probe, head);
    }

    /** After our own start, or the server's. Marks that start if nobody has, and ends the round. */
    private void meetServer(Connection connection, IntakeProbe probe) throws SQLException {
        Sql.update(connection, "insert into tidemark.boot select where not exists (select from tidemark.boot)");
        connection.commit();
        planner.forgetTransactions();
        incarnation = Objects.requireNonNullElse(probe.incarnation(), "");
    }

    private RoundStart goOnFrom(Checkpoint before, IntakeProbe probe) {
        if (!Objects.equals(before.probe().watch(), probe.watch())) {
            before.memory().sightings.clear();
        }
        return new RoundStart(
                before.memory(),
                before.head().catalog(),
                latest(probe.floor(), before.probe().startedAt()),
                mustCompare(before.probe(), probe));
    }

    /** Null if more is left: the round took only a part, or gave way to another replica. */
    private @Nullable Checkpoint runRound(
            Connection connection, IntakeProbe opening, Backlog backlog, RoundStart start, Instant settleUntil)
            throws SQLException {
        SealerMemory memory = start.memory();
        memory.catchUpWith(connection, opening.sealerGeneration());
        RoundPlan plan = planner.next(connection, memory.setAside);
        Mark end = Mark.endOf(opening.version(), opening.committedAt());
        try (var log = new LogWriter(connection, end, start.earliest(), memory.anchors)) {
            var round = new SealingRound(memory, log);
            if (!(plan instanceof RoundPlan.Whole whole)) {
                round.carryOut(plan);
                round.flush();
                connection.commit();
                noteCommitted(round);
                progress.advanced();
                return null;
            }
            IntakeProbe probe = opening;
            var large = new LargeRound();
            if (whole.maySlice() && opening.isWorthSlicing()) {
                largeRounds.fire(large);
                if (!large.listeners.isEmpty()) {
                    log.showEntriesTo(entry -> large.listeners.forEach(listener -> listener.added(entry)));
                }
                probe = slicer.seal(round, log, opening, backlog).orElse(null);
            } else {
                log.keepEntries();
                if (opening.backlog()) {
                    round.sealIntake(backlog);
                }
            }
            if (probe == null) {
                noteCommitted(round);
                return null;
            }
            if (whole.retry() != null) {
                round.retry(whole.retry());
            }
            if (start.comparesCatalogs() || round.sawSchemaChange() || mustCompare(opening, probe)) {
                round.compareCatalogs(probe.startedAt());
                comparedSnapshot = probe.snapshot();
                comparedNanos = System.nanoTime();
            }
            round.flush();
            if (mustRaiseFloor(probe, settleUntil)) {
                Sql.update(connection, "update tidemark.time_floor set at = greatest(at, ?)", probe.startedAt());
            }
            long generation = probe.generation() - probe.sealerGeneration() + memory.states.generation();
            Catalog catalog = catalogs.at(generation, start.catalog(), connection);
            connection.commit();

            noteCommitted(round);
            if (backlog.equals(Backlog.EVERYTHING)) {
                readEverythingNanos = System.nanoTime();
            }
            var head = new Head(log.lastVersion(), log.lastCommittedAt(), probe.startedAt(), incarnation, catalog);
            large.listeners.forEach(listener -> listener.sealed(end.version(), head));
            lastRound = new Slice(end, head, log.keptEntries());
            unchained.add(end.version(), head, log.keptEntries());
            return new Checkpoint(memory, probe, head);
        }
    }

    private void noteCommitted(SealingRound round) {
        sealedRows.addAndGet(round.sealedRows());
        expectingRows = round.sealedRows() > 0;
        newLayouts.compareAndSet(false, round.sawNewLayout());
    }

    /** Without event triggers, any finished transaction may have been a migration. */
    private boolean mustCompare(IntakeProbe previous, IntakeProbe probe) {
        return !Objects.equals(previous.watch(), probe.watch())
                || (!probe.snapshot().equals(comparedSnapshot)
                        && (probe.watch() == null || elapsed(comparedNanos, COMPARE_EVERY)));
    }

    private static boolean mustRaiseFloor(IntakeProbe probe, Instant settleUntil) {
        return settleUntil.isAfter(latest(probe.floor(), probe.committedAt()));
    }

    private static Instant latest(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static boolean elapsed(long sinceNanos, Duration period) {
        return System.nanoTime() - sinceNanos >= period.toNanos();
    }
}
