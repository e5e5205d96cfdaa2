package dev.tidemark.capture.seal;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.capture.schema.CaptureHealth;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionComparison;
import dev.tidemark.capture.schema.DefinitionComparison.Reset;
import dev.tidemark.capture.schema.Inheritance;
import dev.tidemark.capture.schema.MaskedStatement;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.capture.schema.Statement;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.SchemaDiff;
import dev.tidemark.log.write.LogWriter;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves a table's state to its next definition, and logs the ddl and reset entries that this calls for. */
final class SchemaSealer {
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    private record ResetDetail(String reason, List<String> columns) {}

    private record DdlDetail(
            @Nullable String command, @Nullable String statement, SchemaDiff diff) {}

    private static final String TAMPERED = "A capture trigger was disabled or replaced for a time.";

    private final TableStates states;
    private final LogWriter log;

    SchemaSealer(TableStates states, LogWriter log) {
        this.states = states;
        this.log = log;
    }

    /** Starts or resumes tracking. {@code created} says that the table is new and empty. */
    void track(int tableId, Definition definition, TableOptions options, Statement statement, boolean created)
            throws SQLException {
        TableState previous = states.get(tableId);
        var reshaping = new Reshaping(previous, definition.withoutFills(), options);
        Shape.Body body = previous == null
                ? reshaping.body()
                : new DefinitionComparison(previous, definition, reshaping, Statement.UNKNOWN).body();
        var state = new TableState(
                shapeOf(tableId, previous, body),
                statusOf(definition),
                problemOf(definition),
                previous == null ? log.version() : previous.startedVersion(),
                previous == null ? CaptureHealth.UNBROKEN : previous.health(),
                reshaping.memory(created));
        states.put(state);
        reset(
                state,
                previous == null
                        ? ResetReason.TRACKING_STARTED
                        : previous.status() == TableStatus.UNTRACKED
                                ? ResetReason.TRACKING_RESUMED
                                : ResetReason.TABLE_REPLACED);
        if (statement.command() != null) {
            ddl(state, state, statement, DefinitionComparison.ofCreation(definition));
        }
    }

    void changeOptions(TableState previous, TableOptions options) throws SQLException {
        var reshaping = new Reshaping(previous, previous.definition(), options);
        var comparison = new DefinitionComparison(previous, previous.definition(), reshaping, Statement.UNKNOWN);
        var state = new TableState(
                shapeOf(previous.id(), previous, comparison.body()),
                previous.status(),
                previous.problem(),
                previous.startedVersion(),
                previous.health(),
                reshaping.memory(previous.memory().empty()));
        states.put(state);
        for (Reset reset : comparison.resets()) {
            reset(state, new Reset(ResetReason.OPTIONS_CHANGED, reset.columns()));
        }
    }

    void untrack(TableState previous) throws SQLException {
        states.put(previous.ended(TableStatus.UNTRACKED, "Tracking was stopped."));
        reset(previous, ResetReason.TRACKING_STOPPED);
    }

    void drop(TableState previous, Statement statement) throws SQLException {
        if (previous.status() != TableStatus.DROPPED) {
            states.put(previous.ended(TableStatus.DROPPED, "The table was dropped."));
            ddl(previous, previous, statement, DefinitionComparison.ofDrop(previous.definition()));
            if (!isOnlyAPartition(previous)) {
                reset(previous, ResetReason.TABLE_DROPPED);
            }
        }
    }

    /** For a definition that was read from the catalogs. */
    void evolve(TableState previous, Definition definition, Statement statement) throws SQLException {
        evolve(
                previous,
                // The comparison of the catalogs follows every sealed row, so only it may find a partition emptied.
                statement.command() == null ? definition : definition.withRowsSeenIn(previous.definition()),
                statement,
                statusOf(definition),
                problemOf(definition));
    }

    /** For a definition that was worked out from the known one, and so says nothing new about triggers. */
    TableState amend(TableState previous, Definition definition, Statement statement) throws SQLException {
        return evolve(previous, definition, statement, previous.status(), previous.problem());
    }

    void truncate(TableState state) throws SQLException {
        log.addEvent(state.shape(), Op.TRUNCATE, null);
        states.put(state.with(state.definition().truncated(), state.memory().empty()));
    }

    void reset(TableState state, ResetReason reason) throws SQLException {
        reset(state, new Reset(reason));
    }

    private TableState evolve(
            TableState previous,
            Definition definition,
            Statement statement,
            TableStatus status,
            @Nullable String problem)
            throws SQLException {
        Inheritance.Result inherited = new Inheritance(states, log).ofKnownTable(previous, definition);
        var reshaping = new Reshaping(previous, definition.withoutFills(), inherited.options());
        var comparison = new DefinitionComparison(previous, definition, reshaping, statement);
        boolean wasCapturing = previous.status() == TableStatus.CAPTURING;
        boolean isCapturing = status == TableStatus.CAPTURING;
        boolean touched = comparison.triggersTouched();
        boolean onlyAPartition = previous.memory().empty() && definition.partition();
        boolean interrupted = wasCapturing && (!isCapturing || touched) && !onlyAPartition;
        boolean restored = isCapturing && (!wasCapturing || touched);

        var health = previous.health();
        health = interrupted ? health.interrupted(Objects.requireNonNullElse(problem, TAMPERED), log.time()) : health;
        health = restored ? health.restored(log.time()) : health;
        List<Reset> resets = comparison.resets();
        boolean empty = previous.memory().empty()
                && !interrupted
                && !restored
                && resets.stream().map(Reset::reason).noneMatch(SchemaSealer::mayBringRows);
        var state = new TableState(
                shapeOf(previous.id(), previous, comparison.body()),
                status,
                problem,
                previous.startedVersion(),
                health,
                comparison.reprints()
                        ? reshaping.memory(empty).withReprintAt(lastIntakeSeq())
                        : reshaping.memory(empty));
        states.put(state);

        SchemaDiff diff = comparison.diff();
        if (statement.command() != null
                || !diff.equals(SchemaDiff.NONE)
                || state.shape().id() != previous.shape().id()) {
            ddl(previous, state, statement, diff);
        }
        if (!empty) {
            for (Reset reset : resets) {
                reset(state, reset);
            }
        }
        if (inherited.replaces()) {
            reset(state, ResetReason.TABLE_REPLACED);
        }
        // One reset would do for a reload, but gaps are worked out from these two: where each starts, and ends.
        // A replacement ends a gap too, so one that is not being captured starts the next.
        boolean replaced = inherited.replaces() || resets.contains(new Reset(ResetReason.TABLE_REPLACED));
        if (interrupted || (replaced && !isCapturing)) {
            reset(state, ResetReason.CAPTURE_INTERRUPTED);
        }
        if (restored && (interrupted || !replaced)) {
            reset(state, ResetReason.CAPTURE_RESTORED);
        }
        return state;
    }

    private void reset(TableState state, Reset reset) throws SQLException {
        states.announce(state.id());
        log.addEvent(
                state.shape(), Op.RESET, json(new ResetDetail(reset.reason().label(), reset.columns())));
    }

    private void ddl(TableState previous, TableState state, Statement statement, SchemaDiff diff) throws SQLException {
        var excluded = Stream.of(previous, state)
                .flatMap(either -> either.shape().columns().stream())
                .filter(column -> !column.captured())
                .toList();
        String text = statement.text() == null ? null : MaskedStatement.of(statement.text(), excluded);
        log.addEvent(state.shape(), Op.DDL, json(new DdlDetail(statement.command(), text, diff)));
    }

    /**
     * In a tracked schema, a table that is created only to be attached is tracked in between. All its rows are logged
     * under its root, so nothing is missing from its own history.
     */
    private static boolean isOnlyAPartition(TableState state) {
        return state.memory().empty() && state.definition().partition();
    }

    private Shape shapeOf(int tableId, @Nullable TableState previous, Shape.Body body) throws SQLException {
        return previous != null && previous.shape().body().equals(body)
                ? previous.shape()
                : states.addShape(log.connection(), tableId, body, log.version(), log.position());
    }

    private long lastIntakeSeq() throws SQLException {
        return Sql.one(log.connection(), "select last_value from tidemark.intake_order", row -> row.getLong(1));
    }

    private static boolean mayBringRows(ResetReason reason) {
        return reason == ResetReason.PARTITIONS_CHANGED || reason == ResetReason.TABLE_REPLACED;
    }

    private static TableStatus statusOf(Definition definition) {
        if (definition.refusal() != null) {
            return TableStatus.SUSPENDED;
        }
        return definition.triggerFault().isPresent() ? TableStatus.INTERRUPTED : TableStatus.CAPTURING;
    }

    private static @Nullable String problemOf(Definition definition) {
        return definition.refusal() != null
                ? definition.refusal()
                : definition.triggerFault().or(definition::pendingTrigger).orElse(null);
    }

    private static byte[] json(Object detail) {
        return StoredJson.write(detail).getBytes(StandardCharsets.UTF_8);
    }
}
