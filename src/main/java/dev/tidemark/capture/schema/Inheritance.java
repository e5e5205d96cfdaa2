package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Predecessor;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.catalog.TrackedSchemas;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.write.LogWriter;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a table the options that come with its place: its schema's, its neighbours' exclusions, its name's, and those planned for it. */
public final class Inheritance {
    /** The options, and whether the table has just taken the name of another. */
    public record Result(TableOptions options, boolean replaces) {}

    private final TableStates states;
    private final LogWriter log;

    public Inheritance(TableStates states, LogWriter log) {
        this.states = states;
        this.log = log;
    }

    /**
     * For a table's first definition.
     *
     * @param withSchema it starts together with its schema, and so is no newer than its neighbours
     */
    public Result ofNewTable(int tableId, Definition definition, boolean withSchema) throws SQLException {
        var schema = TrackedSchemas.find(log.connection(), definition.schema());
        var options = schema.filter(found -> found.wanted() || withSchema)
                .map(found -> TableOptions.NONE.withSchema(found.options()))
                .orElse(TableOptions.NONE);
        if (!withSchema && schema.filter(TrackedSchemas.Wish::wanted).isPresent()) {
            options = options.inheriting(states.all().stream()
                    .filter(other -> other.definition().schema().equals(definition.schema()))
                    // Without event triggers, a copy may be noticed only after its original has gone.
                    .filter(other -> other.status() != TableStatus.DROPPED || isCopy(definition, other.shape()))
                    .flatMap(other -> passedOn(other, definition))
                    .toList());
        }
        return withPlan(takeName(tableId, definition.tableName(), definition, options), definition);
    }

    /** For each later definition. Call it just before the entry that shows a new name. */
    public Result ofKnownTable(TableState previous, Definition definition) throws SQLException {
        TableOptions options = previous.memory().options();
        TableName formerName = previous.definition().tableName();
        if (formerName.equals(definition.tableName())) {
            var unchanged = new Result(options, false);
            return previous.exists() ? unchanged : withPlan(unchanged, definition);
        }
        if (!formerName.schema().equals(definition.schema())) {
            var left = options.leavingSchema();
            options = TrackedSchemas.tracked(log.connection(), definition.schema())
                    .map(left::withSchema)
                    .orElse(left);
        }
        Result result = takeName(previous.id(), formerName, definition, options);
        // A copy's working name, such as tmp_new, may well be used for a copy of some other table next.
        boolean wasACopy =
                result.replaces() && previous.memory().options().own().equals(TableOptions.NONE.own());
        if (namesake(previous.id(), formerName).filter(TableState::exists).isEmpty()) {
            if (wasACopy) {
                FormerNames.abandon(log, previous.id(), formerName);
            } else {
                FormerNames.vacate(log, previous.id(), formerName);
            }
        }
        return withPlan(result, definition);
    }

    private Result withPlan(Result result, Definition definition) throws SQLException {
        Optional<TrackingOptions> plan = PlannedTables.take(log.connection(), definition.tableName());
        if (plan.isEmpty()) {
            return result;
        }
        boolean schemaIsTracked =
                TrackedSchemas.tracked(log.connection(), definition.schema()).isPresent();
        return new Result(result.options().planned(plan.get(), schemaIsTracked), result.replaces());
    }

    private Result takeName(int tableId, TableName formerName, Definition definition, TableOptions options)
            throws SQLException {
        TableName name = definition.tableName();
        // Without event triggers, a row can show the new name before the old table is seen to have lost it.
        Optional<TableState> holder = namesake(tableId, name);
        if (holder.isPresent() && (holder.get().exists() || leavesOptions(holder.get(), formerName))) {
            FormerNames.vacate(log, holder.get().id(), name);
        }
        TableState other = FormerNames.take(log, name, tableId).map(states::get).orElse(null);
        if (other == null) {
            return new Result(options, false);
        }
        states.put(other.withOptions(other.memory().options().replaced()));
        Shape shape = other.shape();
        if (isCopy(definition, shape)) {
            // Otherwise a table that was renamed for good would lose its keys and rules to a much later namesake.
            boolean namesTell = Predecessor.isMadeFrom(shape.name(), name)
                    || (!formerName.equals(name) && Predecessor.isMadeFrom(formerName, name));
            FormerNames.noteCopy(log, other.id(), name, namesTell);
        }
        TableOptions taken = options.succeeding(
                        other.memory().options(), column -> shape.column(column).isPresent(), databaseRetention())
                .inheriting(ListedColumns.suspects(other, definition));
        if (options.own().key() == null && taken.own().key() != null) {
            taken = taken.withKey(
                    indexOnKeyOf(shape, definition).orElse(taken.own().key()));
        }
        return new Result(taken, true);
    }

    /**
     * A table that was swapped out and dropped has passed its options on, and leaves none with a name such as tmp_old. But
     * it may have lived on under its new name and been swapped there too, by a copy that is named after that name.
     */
    private boolean leavesOptions(TableState gone, TableName formerNameOfTaker) throws SQLException {
        TableName name = gone.shape().name();
        return FormerNames.replacedAs(log, gone.id())
                .map(earlier -> !earlier.equals(name)
                        && !formerNameOfTaker.equals(name)
                        && formerNameOfTaker.name().contains(name.name()))
                .orElse(true);
    }

    private Retention databaseRetention() throws SQLException {
        return Sql.one(
                log.connection(), "select retention from tidemark.settings", row -> new Retention(row.getString(1)));
    }

    private Optional<TableState> namesake(int tableId, TableName name) {
        return states.all().stream()
                .filter(other -> other.id() != tableId && other.shape().name().equals(name))
                .max(Comparator.comparing(TableState::exists).thenComparing(TableState::id));
    }

    /** A copy's indexes have names of their own. */
    private static Optional<String> indexOnKeyOf(Shape shape, Definition definition) {
        var key = shape.keyColumns().stream().map(Column::name).toList();
        return definition.indexes().stream()
                .filter(index -> index.identifies() && index.columns().equals(key))
                .map(Index::name)
                .findFirst();
    }

    /**
     * The names that a new table leaves out because of another in its schema. Any table gets the exclusions. A copy also
     * gets what the other keeps out of the log by other means, which would take a column such as "name" from every table.
     */
    private static Stream<String> passedOn(TableState other, Definition newcomer) {
        TableOptions options = other.memory().options();
        Shape shape = other.shape();
        boolean copy = isCopy(newcomer, shape);
        Set<String> secretAnyway = copy ? SecretNames.in(newcomer) : Set.of();
        var byTodaysName = shape.columns().stream()
                .filter(column -> column.captured()
                        ? copy
                                && shape.capture() == CaptureMode.KEYS
                                && options.schema().capture() != CaptureMode.KEYS
                                && !shape.keyColumns().contains(column)
                        : options.omission(column.name(), false)
                                .filter(why -> switch (why) {
                                    case TABLE, INHERITED -> true;
                                    case SCHEMA ->
                                        !options.aliasesOf(column.name()).isEmpty();
                                    case NOT_INCLUDED -> copy;
                                    case SECRET -> copy && !secretAnyway.contains(column.name());
                                    case DERIVED ->
                                        copy
                                                && newcomer.columns().stream()
                                                        .noneMatch(same ->
                                                                same.name().equals(column.name())
                                                                        && same.reads() != null);
                                    case VIRTUAL -> false;
                                })
                                .isPresent())
                .map(Column::name);
        // While a table is stopped, its columns are renamed out of sight.
        boolean outOfSight = copy
                && other.status() == TableStatus.UNTRACKED
                && newcomer.columns().size() >= shape.columns().size();
        return Stream.of(
                        Stream.ofNullable(options.own().excludeColumns()).flatMap(List::stream),
                        byTodaysName,
                        outOfSight ? ListedColumns.suspects(other, newcomer).stream() : Stream.<String>empty())
                .flatMap(names -> names);
    }

    /** It has all of the original's columns, or most of them and a name made from the original's. */
    private static boolean isCopy(Definition newcomer, Shape original) {
        Set<String> names = ListedColumns.names(newcomer);
        long shared = original.columns().stream()
                .filter(column -> names.contains(column.name()))
                .count();
        int all = original.columns().size();
        return shared == all
                || (2 * shared >= all
                        && newcomer.name().contains(original.name().name()));
    }
}
