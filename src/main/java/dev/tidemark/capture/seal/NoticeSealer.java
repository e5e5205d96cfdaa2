package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.intake.Source;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionStore;
import dev.tidemark.capture.schema.FormerNames;
import dev.tidemark.capture.schema.Statement;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Op;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seals the intake's events: tracking, truncates and schema changes. */
final class NoticeSealer {
    private final TableStates states;
    private final SchemaSealer schema;
    private final OptionsSealer options;
    private final LogWriter log;
    private final Map<Integer, Map<String, Statement.Rewrite>> rewrites = new HashMap<>();
    private final Set<Integer> truncated = new HashSet<>();

    NoticeSealer(TableStates states, SchemaSealer schema, LogWriter log) {
        this.states = states;
        this.schema = schema;
        this.log = log;
        options = new OptionsSealer(states, schema, log);
    }

    /** Ends the run of events that one TRUNCATE leaves: one for the table, then one for each partition. */
    void endStatement() {
        truncated.clear();
    }

    void seal(Source source, Notice.Kind kind, Notice notice) throws SQLException {
        var statement = new Statement(notice.command(), notice.statement());
        switch (kind) {
            case TRACK -> options.track(source.tableId(), notice, statement);
            case OPTIONS -> options.changeTable(source.tableId(), notice);
            case SCHEMA_OPTIONS -> options.changeSchema(notice);
            case KEEP -> options.keepSecrets(source.tableId(), notice);
            case DROP_INDEX -> dropIndexes(source, notice, statement);
            default -> sealForTable(source, kind, notice, statement);
        }
    }

    private void sealForTable(Source source, Notice.Kind kind, Notice notice, Statement statement) throws SQLException {
        TableState state = states.get(source.tableId());
        if (state == null || state.status() == TableStatus.UNTRACKED) {
            return;
        }
        boolean sameCluster = state.definition().clusterIdentity().equals(source.clusterIdentity());
        switch (kind) {
            case UNTRACK -> {
                // A table that was swapped out and dropped must stay so, or its history and keys would leave its heir.
                if (state.status() != TableStatus.DROPPED
                        || FormerNames.replacedAs(log, state.id()).isEmpty()) {
                    schema.untrack(state);
                }
            }
            case TRUNCATE -> truncate(state, source, notice);
            case REWRITE -> {
                // Format 1 did not describe a rewrite. The catalogs show it all the same.
                var rewrite = notice.rewrite();
                if (rewrite != null && isOf(state, source.clusterIdentity(), notice.root(), null)) {
                    rewrites.computeIfAbsent(state.id(), id -> new HashMap<>())
                            .put(Long.toString(rewrite.relation()), rewrite);
                }
            }
            case DDL -> change(state, notice, statement);
            case DROP -> {
                if (!sameCluster || notice.concerns(state.definition().relation())) {
                    schema.drop(state, statement);
                }
            }
            default -> throw new IllegalStateException("An event of kind " + kind + " names a table.");
        }
    }

    /** Whether a relation is the tracked table itself. A trigger that carries the table's id does not prove that. */
    boolean isOf(TableState state, String clusterIdentity, long relation, @Nullable TableName name)
            throws SQLException {
        Definition known = state.definition();
        return known.clusterIdentity().equals(clusterIdentity)
                ? known.relation() == relation
                : known.tableName().equals(name) || DefinitionStore.locate(log.connection(), state.id()) == relation;
    }

    private void truncate(TableState state, Source source, Notice notice) throws SQLException {
        if (!isOf(state, source.clusterIdentity(), notice.root(), null) || truncated.contains(state.id())) {
            return;
        }
        if (notice.concerns(notice.root())) {
            truncated.add(state.id());
            if (notice.refilled()) {
                log.addEvent(state.shape(), Op.TRUNCATE, null);
                schema.reset(state, ResetReason.VALUES_REWRITTEN);
            } else {
                schema.truncate(state);
            }
        } else {
            schema.reset(state, ResetReason.PARTITIONS_CHANGED);
        }
    }

    private void change(TableState state, Notice notice, Statement statement) throws SQLException {
        Definition known = state.definition();
        Definition reported = notice.definition();
        var rewritten = Objects.requireNonNullElse(rewrites.remove(state.id()), Map.<String, Statement.Rewrite>of());
        // A statement that holds no lock on the table can meet it just as, or after, it is dropped.
        if (reported == null || (state.status() == TableStatus.DROPPED && !notice.current())) {
            return;
        }
        boolean droppedAStranger = notice.relations() != null
                && known.members().keySet().stream().map(Long::valueOf).noneMatch(notice::concerns);
        if (droppedAStranger || !isOf(state, reported.clusterIdentity(), reported.relation(), reported.tableName())) {
            return;
        }
        Definition next = notice.current() ? reported : known.withSurroundingsOf(reported);
        if ("CREATE INDEX".equals(notice.command()) && known.clusterIdentity().equals(next.clusterIdentity())) {
            // Two indexes can be built at once, each unseen by the other.
            next = next.withIndexes(Stream.concat(known.indexes().stream(), next.indexes().stream())
                    .distinct()
                    .toList());
        }
        schema.evolve(
                state,
                next,
                notice.current() ? new Statement(statement.command(), statement.text(), rewritten) : statement);
    }

    private void dropIndexes(Source source, Notice notice, Statement statement) throws SQLException {
        for (TableState state : states.all()) {
            Definition known = state.definition();
            var kept = known.indexes().stream()
                    .filter(index -> !notice.concerns(index.id()))
                    .toList();
            if (state.status() != TableStatus.UNTRACKED
                    && known.clusterIdentity().equals(source.clusterIdentity())
                    && kept.size() < known.indexes().size()) {
                schema.amend(state, known.withIndexes(kept), statement);
            }
        }
    }
}
