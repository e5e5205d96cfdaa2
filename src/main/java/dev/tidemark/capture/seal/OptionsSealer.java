package dev.tidemark.capture.seal;

import dev.tidemark.capture.intake.Notice;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Inheritance;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.capture.schema.Statement;
import dev.tidemark.capture.schema.TableState;
import dev.tidemark.capture.schema.TableStates;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Seals the events that start a table's tracking or change its options. */
final class OptionsSealer {
    private final TableStates states;
    private final SchemaSealer schema;
    private final LogWriter log;
    private final Inheritance inheritance;

    OptionsSealer(TableStates states, SchemaSealer schema, LogWriter log) {
        this.states = states;
        this.schema = schema;
        this.log = log;
        inheritance = new Inheritance(states, log);
    }

    void track(int tableId, Notice notice, Statement statement) throws SQLException {
        Definition definition = Objects.requireNonNull(notice.definition());
        TableState previous = states.get(tableId);
        Inheritance.Result inherited = previous == null
                ? inheritance.ofNewTable(tableId, definition, notice.schema() != null)
                : inheritance.ofKnownTable(previous, definition);
        schema.track(
                tableId, definition, patched(inherited.options(), definition, notice), statement, notice.created());
        if (inherited.replaces()) {
            schema.reset(Objects.requireNonNull(states.get(tableId)), ResetReason.TABLE_REPLACED);
        }
    }

    void changeTable(int tableId, Notice notice) throws SQLException {
        TableState state = states.get(tableId);
        if (state != null) {
            apply(state, patched(state.memory().options(), state.definition(), notice));
        }
    }

    void keepSecrets(int tableId, Notice notice) throws SQLException {
        TableState state = states.get(tableId);
        if (state != null) {
            // The options that an upgrade left do not know their secrets yet.
            var options =
                    new Reshaping(state, state.definition(), state.memory().options()).options();
            apply(
                    state,
                    options.keepingSecrets(
                            Objects.requireNonNullElse(patch(notice).given().keepColumns(), List.of())));
        }
    }

    void changeSchema(Notice notice) throws SQLException {
        var all = TrackedSchemas.find(log.connection(), Objects.requireNonNull(notice.schema()))
                .orElse(TrackedSchemas.Wish.NONE)
                .options();
        for (TableState state : states.all()) {
            if (state.definition().schema().equals(notice.schema())) {
                apply(state, state.memory().options().withSchemaPatched(patch(notice), all));
            }
        }
    }

    /** A table that is not being captured gets its next shape when it resumes. */
    private void apply(TableState state, TableOptions options) throws SQLException {
        if (!state.exists()) {
            states.put(state.withOptions(options));
        } else {
            schema.changeOptions(state, options);
        }
    }

    private TableOptions patched(TableOptions options, Definition definition, Notice notice) throws SQLException {
        return options.patched(
                patch(notice),
                TrackedSchemas.tracked(log.connection(), definition.schema()).isPresent());
    }

    private static OptionsPatch patch(Notice notice) {
        return Objects.requireNonNullElse(notice.options(), OptionsPatch.NONE);
    }
}
