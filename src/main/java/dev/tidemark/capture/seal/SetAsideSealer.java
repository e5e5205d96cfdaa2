package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.IntakeRow;
import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.intake.WaitingTransaction;
import dev.tidemark.capture.recovery.SetAside;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.write.Author;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One round's dealings with what is {@link SetAside}: such a table is suspended, so its gap is named, until its queue is empty. */
final class SetAsideSealer {
    private final SetAside setAside;
    private final TableStates states;
    private final SchemaSealer schema;
    private final LogWriter log;
    private final Set<Integer> freed = new HashSet<>();

    /** The cluster identity of the open transaction, once it has had a row that must wait. */
    private @Nullable String divertedCluster;

    SetAsideSealer(SealerMemory memory, SchemaSealer schema, LogWriter log) {
        setAside = memory.setAside;
        states = memory.states;
        this.schema = schema;
        this.log = log;
    }

    void addTransaction(WaitingTransaction failed, String problem) throws SQLException {
        setAside.addTransaction(log.connection(), failed, problem);
        suspendTables();
    }

    void addTable(int tableId, String problem) throws SQLException {
        setAside.addTables(log.connection(), List.of(tableId), problem);
        suspendTables();
    }

    /** Whether the row must join its table's queue. To stop tracking is the admin's way to give that queue up. */
    boolean diverts(IntakeRow row) throws SQLException {
        int tableId = row.source().tableId();
        if (!setAside.holds(tableId)) {
            return false;
        } else if (row.relation() == 0 && row.source().kind().equals(Notice.Kind.UNTRACK.name())) {
            setAside.discard(log.connection(), tableId);
            states.announce(tableId);
            return false;
        }
        divertedCluster = row.source().clusterIdentity();
        return true;
    }

    void endTransaction(long xid) throws SQLException {
        if (divertedCluster != null) {
            setAside.copyRows(log.connection(), xid, divertedCluster);
            divertedCluster = null;
        }
    }

    /** After some of a queue was sealed. Returns the tables that no longer wait. */
    List<Integer> endRetry(long queue) throws SQLException {
        var tableIds = setAside.endIfEmpty(log.connection(), queue);
        freed.addAll(tableIds);
        tableIds.forEach(states::announce);
        // A schema change in the queue has given its table the status that the catalogs showed then.
        suspendTables();
        return tableIds;
    }

    /** Whether the table's status must be worked out anew, though its definition is the same. */
    boolean hasFreed(int tableId) {
        return freed.contains(tableId);
    }

    private void suspendTables() throws SQLException {
        log.begin(0);
        log.setAuthor(Author.NOBODY);
        for (var waiting : setAside.byTable().entrySet()) {
            // Other replicas must learn of it even if the table is so new that it has no state.
            states.announce(waiting.getKey());
            TableState state = states.get(waiting.getKey());
            if (state != null && state.exists()) {
                suspend(state, waiting.getValue().problem());
            }
        }
        log.end();
    }

    private void suspend(TableState state, String problem) throws SQLException {
        boolean interrupts = state.status() == TableStatus.CAPTURING;
        states.put(new TableState(
                state.shape(),
                TableStatus.SUSPENDED,
                problem,
                state.startedVersion(),
                interrupts ? state.health().interrupted(problem, log.time()) : state.health(),
                state.withRows().memory()));
        if (interrupts) {
            schema.reset(state, ResetReason.CAPTURE_INTERRUPTED);
        }
    }
}
