package dev.tidemark.capture.seal;

import dev.tidemark.capture.schema.CaptureHealth;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionComparison;
import dev.tidemark.capture.schema.DefinitionComparison.Evidence;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.SchemaDiff;
import dev.tidemark.log.write.LogWriter;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves a table's state to its next definition, and logs the ddl and reset entries that this calls for. */
final class SchemaSealer {
    /** A statement that an event trigger reported. Both parts are null for a change found in the catalogs. */
    record Statement(@Nullable String command, @Nullable String text) {
        static final Statement UNKNOWN = new Statement(null, null);
    }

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
    void track(int tableId, Definition definition, TrackingOptions options, Statement statement, boolean created)
            throws SQLException {
        TableState previous = states.get(tableId);
        // A table that takes a dropped one's place keeps its exclusions, also those that were renamed.
        boolean asked = previous == null || statement.command() == null;
        var reshaping = new Reshaping(previous, definition, asked ? options : null);
        var state = new TableState(
                shapeOf(tableId, previous, reshaping.body()),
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
            ddl(state, statement, DefinitionComparison.ofCreation(definition));
        }
    }

    void changeOptions(TableState previous, TrackingOptions options) throws SQLException {
        var reshaping = new Reshaping(previous, previous.definition(), options);
        var state = new TableState(
                shapeOf(previous.id(), previous, reshaping.body()),
                previous.status(),
                previous.problem(),
                previous.startedVersion(),
                previous.health(),
                reshaping.memory(previous.memory().empty()));
        states.put(state);
        if (state.shape().id() != previous.shape().id()) {
            reset(state, ResetReason.OPTIONS_CHANGED);
        }
    }

    void untrack(TableState previous) throws SQLException {
        states.put(previous.ended(TableStatus.UNTRACKED, "Tracking was stopped."));
        reset(previous, ResetReason.TRACKING_STOPPED);
    }

    void drop(TableState previous, Statement statement) throws SQLException {
        if (previous.status() != TableStatus.DROPPED) {
            states.put(previous.ended(TableStatus.DROPPED, "The table was dropped."));
            ddl(previous, statement, DefinitionComparison.ofDrop(previous.definition()));
            reset(previous, ResetReason.TABLE_DROPPED);
        }
    }

    TableState evolve(TableState previous, Definition definition, Statement statement, Evidence evidence)
            throws SQLException {
        var reshaping = new Reshaping(previous, definition, null);
        var comparison = new DefinitionComparison(previous, definition, reshaping);
        // A layout says nothing about triggers, and a row that arrived proves only its own.
        TableStatus status = evidence == Evidence.LAYOUT ? previous.status() : statusOf(definition);
        String problem = evidence == Evidence.LAYOUT ? previous.problem() : problemOf(definition);
        boolean wasCapturing = previous.status() == TableStatus.CAPTURING;
        boolean isCapturing = status == TableStatus.CAPTURING;
        boolean touched = comparison.triggersTouched();
        boolean interrupted = wasCapturing && (!isCapturing || touched);
        boolean restored = isCapturing && (!wasCapturing || touched);

        var health = previous.health();
        health = interrupted ? health.interrupted(Objects.requireNonNullElse(problem, TAMPERED), log.time()) : health;
        health = restored ? health.restored(log.time()) : health;
        Optional<ResetReason> reason = comparison.reset(evidence, "CREATE TABLE".equals(statement.command()));
        boolean empty = previous.memory().empty()
                && !interrupted
                && reason.filter(SchemaSealer::mayBringRows).isEmpty();
        var state = new TableState(
                shapeOf(previous.id(), previous, reshaping.body()),
                status,
                problem,
                previous.startedVersion(),
                health,
                comparison.reprints()
                        ? reshaping.memory(empty).withReprintAt(lastIntakeSeq())
                        : reshaping.memory(empty));
        states.put(state);

        SchemaDiff diff = comparison.diff(evidence);
        if (statement.command() != null
                || !diff.equals(SchemaDiff.NONE)
                || state.shape().id() != previous.shape().id()) {
            ddl(state, statement, diff);
        }
        Optional<ResetReason> logged = reason.filter(any -> !empty);
        if (logged.isPresent()) {
            reset(state, logged.get());
        }
        // One reset would do for a reload, but gaps are worked out from these two: where each starts, and ends.
        if (interrupted) {
            reset(state, ResetReason.CAPTURE_INTERRUPTED);
        }
        if (restored && (interrupted || !logged.equals(Optional.of(ResetReason.TABLE_REPLACED)))) {
            reset(state, ResetReason.CAPTURE_RESTORED);
        }
        return state;
    }

    void reset(TableState state, ResetReason reason) throws SQLException {
        states.announce(state.id());
        log.addEvent(state.shape(), Op.RESET, json(Map.of("reason", reason.label())));
    }

    private void ddl(TableState state, Statement statement, SchemaDiff diff) throws SQLException {
        log.addEvent(state.shape(), Op.DDL, json(new DdlDetail(statement.command(), statement.text(), diff)));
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
                : definition.triggerFault().orElse(null);
    }

    private static byte[] json(Object detail) {
        return StoredJson.write(detail).getBytes(StandardCharsets.UTF_8);
    }
}
