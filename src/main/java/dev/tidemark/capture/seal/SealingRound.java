package dev.tidemark.capture.seal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.intake.Backlog;
import dev.tidemark.capture.intake.BacklogBatches;
import dev.tidemark.capture.intake.IntakeBatches.Transaction;
import dev.tidemark.capture.intake.IntakeCursor;
import dev.tidemark.capture.intake.IntakeRow;
import dev.tidemark.capture.intake.IntakeTable;
import dev.tidemark.capture.intake.LayoutStore;
import dev.tidemark.capture.intake.ListedBatches;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.intake.Source;
import dev.tidemark.capture.intake.WaitingTransaction;
import dev.tidemark.capture.order.EntryOrder;
import dev.tidemark.capture.recovery.RoundPlan;
import dev.tidemark.capture.recovery.RoundPlanner;
import dev.tidemark.capture.recovery.TableFailure;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionStore;
import dev.tidemark.capture.schema.DefinitionStore.Sighting;
import dev.tidemark.capture.schema.Layout;
import dev.tidemark.capture.schema.RowEvidence;
import dev.tidemark.capture.schema.Statement;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Op;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.Times;
import dev.tidemark.log.write.Author;
import dev.tidemark.log.write.LogWriter;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The work of one round, inside its lock and snapshot: the intake, then the catalogs. */
final class SealingRound {
    private final SealerMemory memory;
    private final TableStates states;
    private final LogWriter log;
    private final EntryOrder steps;
    private final SchemaSealer schema;
    private final NoticeSealer notices;
    private final RowSealer rows;
    private final SetAsideSealer setAside;
    private final Set<Integer> unreadableTables = new HashSet<>();
    private final Set<Integer> misprintedTables = new TreeSet<>();
    private long sealedRows;
    private long firstSeq;
    private boolean sawSchemaChange;
    private boolean sawNewLayout;

    SealingRound(SealerMemory memory, LogWriter log) {
        this.memory = memory;
        this.log = log;
        states = memory.states;
        steps = new EntryOrder(log);
        schema = new SchemaSealer(states, log);
        notices = new NoticeSealer(states, schema, log);
        rows = new RowSealer(log, steps);
        setAside = new SetAsideSealer(memory, schema, log);
    }

    /** Moves all of the backlog into the log, reading on the round's own connection. */
    void sealIntake(Backlog backlog) throws SQLException {
        try (var intake = new IntakeCursor(log, new BacklogBatches(log, backlog, null))) {
            seal(intake, Long.MAX_VALUE);
        }
    }

    /** Does a plan that leaves the rest of the backlog to later rounds. */
    void carryOut(RoundPlan plan) throws SQLException {
        if (plan instanceof RoundPlan.Part part) {
            sealListed(IntakeTable.INTAKE, part.transactions());
        } else if (plan instanceof RoundPlan.SetTransactionAside failed) {
            setAside.addTransaction(failed.transaction(), failed.problem());
        } else if (plan instanceof RoundPlan.SetTableAside failed) {
            setAside.addTable(failed.tableId(), failed.problem());
        }
        if (sawSchemaChange) {
            // The catalogs can be compared only after the whole backlog, which another replica may finish.
            Sql.update(log.connection(), "select tidemark.note(0, 'DOUBT', '{}')");
        }
    }

    /** Seals the next of what was set aside. Call it after the backlog, whose rows may have joined the queue. */
    void retry(RoundPlan.Retry retry) throws SQLException {
        var queue = IntakeTable.setAside(retry.queue());
        var first = WaitingTransaction.first(log.connection(), queue, retry.transactions());
        sealListed(queue, WaitingTransaction.leading(first, retry.transactions(), RoundPlanner.CHANGES_PER_PART));
        setAside.endRetry(retry.queue()).forEach(this::noteSchemaChange);
    }

    /**
     * Moves whole transactions into the log until it has taken enough rows, and returns whether any are left. After a
     * schema change it takes all, since the catalogs must be compared before anyone sees that change.
     */
    boolean seal(IntakeCursor intake, long enoughRows) throws SQLException {
        long before = intake.rowsRead();
        Transaction next = intake.upcoming();
        while (next != null && (sawSchemaChange || intake.rowsRead() - before < enoughRows)) {
            sealTransaction(intake, next);
            next = intake.upcoming();
        }
        steps.flush();
        resetMisprintedTables();
        intake.removeWhatWasRead();
        sealedRows += intake.rowsRead() - before;
        return next != null;
    }

    /** Writes what is still in memory, before a commit. */
    void flush() throws SQLException {
        log.flush();
        states.save(log.connection());
    }

    /** Logs what the catalogs show and no event said. They are as of the snapshot, so this follows every sealed row. */
    void compareCatalogs(Instant now) throws SQLException {
        states.save(log.connection());
        log.begin(Times.micros(now));
        log.setAuthor(Author.NOBODY);
        var changed = LongStream.builder();
        for (Sighting sighting : DefinitionStore.sightings(log.connection())) {
            int tableId = sighting.tableId();
            // A table that is set aside keeps the definition that its waiting changes follow.
            if (memory.setAside.holds(tableId) || sighting.equals(memory.sightings.put(tableId, sighting))) {
                continue;
            }
            changed.add(sighting.relation());
            try {
                compare(sighting);
            } catch (SQLException failure) {
                throw new TableFailure(tableId, new DatabaseException(failure));
            } catch (RuntimeException | VirtualMachineError failure) {
                throw new TableFailure(tableId, failure);
            }
        }
        log.end();
        LayoutStore.storeAhead(log.connection(), changed.build().toArray());
    }

    /** Whether a probe shows the log and the tables' states as this round last committed them. */
    boolean isWhereItLeftOff(IntakeProbe probe) {
        return memory.incarnation.equals(probe.incarnation())
                && probe.version() == log.lastVersion()
                && probe.sealerGeneration() == states.generation();
    }

    long sealedRows() {
        return sealedRows;
    }

    boolean sawSchemaChange() {
        return sawSchemaChange;
    }

    boolean sawNewLayout() {
        return sawNewLayout;
    }

    private void sealListed(IntakeTable table, List<WaitingTransaction> transactions) throws SQLException {
        try (var intake = new IntakeCursor(log, new ListedBatches(log, table, transactions))) {
            seal(intake, Long.MAX_VALUE);
        }
    }

    private void compare(Sighting sighting) throws SQLException {
        TableState state = Objects.requireNonNull(states.get(sighting.tableId()));
        var definition = DefinitionStore.describe(log.connection(), state.id(), sighting.relation())
                .map(found -> found.withoutBuildsSince(state.definition()));
        if (definition.isEmpty()) {
            schema.drop(state, Statement.UNKNOWN);
        } else if (!definition.get().equals(state.definition())
                || state.status() == TableStatus.DROPPED
                || setAside.hasFreed(state.id())) {
            schema.evolve(state, definition.get(), Statement.UNKNOWN);
        }
    }

    /** A transaction that was open while a type changed may have printed the old form, after that change's reset. */
    private void resetMisprintedTables() throws SQLException {
        log.begin(0);
        log.setAuthor(Author.NOBODY);
        for (int tableId : misprintedTables) {
            schema.reset(Objects.requireNonNull(states.get(tableId)), ResetReason.VALUES_REWRITTEN);
        }
        log.end();
        misprintedTables.clear();
    }

    private void sealTransaction(IntakeCursor intake, Transaction transaction) throws SQLException {
        intake.begin(transaction);
        log.begin(transaction.lastWriteMicros());
        steps.begin(transaction.mayRevisitKeys());
        firstSeq = Long.MAX_VALUE;
        for (IntakeRow row = intake.next(); row != null; row = intake.next()) {
            firstSeq = Math.min(firstSeq, row.seq());
            log.setAuthor(row.author());
            if (intake.readsIntake() && setAside.diverts(row)) {
                continue;
            }
            if (row.relation() == 0) {
                sealNotice(row);
            } else {
                sealRow(row);
            }
        }
        setAside.endTransaction(transaction.xid());
        steps.end();
        log.end();
        notices.endStatement();
        unreadableTables.clear();
    }

    private void sealNotice(IntakeRow row) throws SQLException {
        Source source = row.source();
        var kind = Notice.Kind.valueOf(source.kind());
        var json = new String(Objects.requireNonNull(row.takeNewRow()), StandardCharsets.UTF_8);
        if (kind == Notice.Kind.ERASE) {
            byte[] compact =
                    StoredJson.write(StoredJson.read(json, JsonNode.class)).getBytes(StandardCharsets.UTF_8);
            log.addEvent(Objects.requireNonNull(states.get(source.tableId())).shape(), Op.ERASE, compact);
            return;
        }
        if (kind != Notice.Kind.TRUNCATE) {
            notices.endStatement();
            noteSchemaChange(source.tableId());
        }
        steps.beginEra(source.tableId());
        notices.seal(source, kind, StoredJson.read(json, Notice.class));
    }

    private void sealRow(IntakeRow row) throws SQLException {
        Source source = row.source();
        TableState state = states.get(source.tableId());
        if (state == null || state.status() == TableStatus.UNTRACKED) {
            return;
        }
        notices.endStatement();
        if (firstSeq <= state.memory().reprintedAt()) {
            misprintedTables.add(state.id());
        }
        RowCodec codec = codecFor(state, source, row.relation());
        steps.noteFileNode(state.id(), row.relation(), source.kind());
        sawNewLayout |= codec != null && source.spellsOutLayout();
        if (codec != null && !rows.seal(codec, row)) {
            resetUnreadable(state.id());
        }
    }

    /** Null if the row is not to be logged. */
    private @Nullable RowCodec codecFor(TableState known, Source source, long relation) throws SQLException {
        SealerMemory.Reading cached = memory.readings.get(source);
        if (cached != null && cached.isFor(known)) {
            return cached.codec();
        }
        Layout layout = memory.layouts.resolve(log.connection(), source).orElse(null);
        boolean sameCluster = known.definition().clusterIdentity().equals(source.clusterIdentity());
        if (layout == null
                || !notices.isOf(
                        known,
                        source.clusterIdentity(),
                        layout.relation(),
                        new TableName(layout.schema(), layout.name()))) {
            // Within one cluster, a row of another table is a forgery, or that table gets a reset when it takes over.
            if (layout == null || !sameCluster) {
                resetUnreadable(known.id());
            }
            return null;
        }
        TableState state = known;
        var evidence = new RowEvidence(
                source.clusterIdentity(), layout, Long.toString(relation), Long.parseLong(source.kind()));
        if (!evidence.fits(known.definition())) {
            noteSchemaChange(known.id());
            Definition inferred = evidence.infer(log.connection(), known.id(), known.definition());
            state = schema.amend(known, inferred, Statement.UNKNOWN);
            if (!layout.matches(known.definition())) {
                steps.beginEra(state.id());
            }
        }
        Definition written = evidence.addTo(state.definition());
        if (state.memory().empty() || !written.equals(state.definition())) {
            state = state.with(written, false);
            states.put(state);
        }
        memory.layouts.store(log.connection(), source);
        var codec = RowCodec.of(state.shape(), layout);
        memory.remember(source, new SealerMemory.Reading(state, codec));
        return codec;
    }

    private void noteSchemaChange(int tableId) {
        sawSchemaChange = true;
        memory.sightings.remove(tableId);
    }

    private void resetUnreadable(int tableId) throws SQLException {
        if (unreadableTables.add(tableId)) {
            schema.reset(Objects.requireNonNull(states.get(tableId)), ResetReason.ROW_UNREADABLE);
        }
    }
}
