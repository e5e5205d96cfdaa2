package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.capture.schema.Definition.Member;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Cast;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.ValueHistory;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.SchemaDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a table's state with its next definition: what changed, and whether its rows did. */
public final class DefinitionComparison {
    /**
     * A reset to be logged.
     *
     * @param columns the only ones whose values are in doubt; empty for the whole table
     */
    public record Reset(ResetReason reason, List<String> columns) {
        public Reset(ResetReason reason) {
            this(reason, List.of());
        }
    }

    private final Shape.Body olderBody;
    private final Definition older;
    private final Definition newer;
    private final Reshaping reshaping;
    private final Statement statement;
    private final ValueChanges values;
    private final PartitionChanges partitions;
    private final Shape.Body body;

    private final List<SchemaDiff.AddedColumn> added = new ArrayList<>();
    private final List<SchemaDiff.Renaming> renamed = new ArrayList<>();
    private final List<SchemaDiff.Retyping> retyped = new ArrayList<>();
    private final List<SchemaDiff.Relabelling> relabelled = new ArrayList<>();
    private final List<String> altered = new ArrayList<>();
    private final List<String> rewritten = new ArrayList<>();
    private final List<String> recaptured = new ArrayList<>();
    private boolean reprints;

    public DefinitionComparison(TableState previous, Definition newer, Reshaping reshaping, Statement statement) {
        olderBody = previous.shape().body();
        older = previous.definition();
        this.newer = newer;
        this.reshaping = reshaping;
        this.statement = statement;
        values = new ValueChanges(older, newer, statement);
        partitions = new PartitionChanges(older, newer);

        var columns = new ArrayList<Column>();
        for (Column column : reshaping.body().columns()) {
            Attribute now = newer.columns().get(columns.size());
            int olderPlace = reshaping.olderPlaceOf(columns.size());
            columns.add(
                    column.with(olderPlace == ColumnMatch.NEW ? add(column, now) : follow(olderPlace, column, now)));
        }
        body = reshaping.body().with(columns);
    }

    public static SchemaDiff ofCreation(Definition definition) {
        return SchemaDiff.ofColumns(
                definition.columns().stream()
                        .map(column -> new SchemaDiff.AddedColumn(column.name(), column.type(), null))
                        .toList(),
                List.of());
    }

    public static SchemaDiff ofDrop(Definition definition) {
        return SchemaDiff.ofColumns(List.of(), typedColumns(definition));
    }

    /** The next shape, in which each column has the history of its values. */
    public Shape.Body body() {
        return body;
    }

    public SchemaDiff diff() {
        var dropped = IntStream.range(0, older.columns().size())
                .filter(place -> !reshaping.keeps(place))
                .mapToObj(typedColumns(older)::get)
                .toList();
        return new SchemaDiff(
                added,
                dropped,
                renamed,
                retyped,
                relabelled,
                altered,
                keyChanged() ? new SchemaDiff.KeyChange(keyNames(olderBody), keyNames(body)) : null,
                older.tableName().equals(newer.tableName())
                        ? null
                        : new SchemaDiff.Renaming(
                                older.tableName().toString(), newer.tableName().toString()),
                onlyIn(indexNames(newer), indexNames(older)),
                onlyIn(indexNames(older), indexNames(newer)),
                onlyIn(newer.constraints(), older.constraints()),
                onlyIn(older.constraints(), newer.constraints()),
                partitions.added().stream().map(Member::name).toList(),
                partitions.removed().stream().map(Member::name).toList());
    }

    /** What the diff does not tell of the rows: one reset of the whole table, or any of columns. */
    public List<Reset> resets() {
        return wholeTableReset()
                .map(reason -> List.of(new Reset(reason)))
                .orElseGet(() -> Stream.of(
                                new Reset(ResetReason.OPTIONS_CHANGED, recaptured),
                                new Reset(ResetReason.VALUES_REWRITTEN, rewritten))
                        .filter(reset -> !reset.columns().isEmpty())
                        .toList());
    }

    public boolean triggersTouched() {
        return partitions.triggersTouched();
    }

    /** Whether an enum or composite type changed how values print, which needs no lock that writers would wait for. */
    public boolean reprints() {
        return reprints;
    }

    private Optional<ResetReason> wholeTableReset() {
        if (older.clusterIdentity().equals(newer.clusterIdentity()) && older.relation() != newer.relation()) {
            return Optional.of(ResetReason.TABLE_REPLACED);
        } else if (keyChanged()) {
            return Optional.of(ResetReason.KEY_CHANGED);
        } else if (olderBody.capture() != body.capture()) {
            return Optional.of(ResetReason.OPTIONS_CHANGED);
        } else if (partitions.movedRows()) {
            return Optional.of(ResetReason.PARTITIONS_CHANGED);
        }
        // A row shows a rewrite by its file node, so that is logged before it. Nothing in a row shows a renamed label,
        // so if that is found late, earlier entries may have either spelling.
        boolean foundLate = reprints && !"ALTER TYPE".equals(statement.command());
        return foundLate || keyNames(body).stream().anyMatch(rewritten::contains)
                ? Optional.of(ResetReason.VALUES_REWRITTEN)
                : Optional.empty();
    }

    private ValueHistory add(Column column, Attribute now) {
        ValueHistory history = column.captured() ? values.ofNew(now) : ValueHistory.NONE;
        if (history.filled() != null && reshaping.body().capture() == CaptureMode.KEYS) {
            history = history.rewritten();
        }
        if (history.rewrites() > 0) {
            rewritten.add(column.name());
        }
        added.add(new SchemaDiff.AddedColumn(now.name(), now.type(), history.filled()));
        return history;
    }

    private ValueHistory follow(int olderPlace, Column column, Attribute now) {
        Attribute was = older.columns().get(olderPlace);
        Column olderColumn = olderBody.columns().get(olderPlace);
        Optional<List<Cast>> casts = values.of(was, now).filter(found -> keepsRowIds(column, found));
        boolean reprinted = values.isReprinted(was, now);
        reprints |= reprinted && column.captured();

        if (!was.name().equals(now.name())) {
            renamed.add(new SchemaDiff.Renaming(was.name(), now.name()));
        }
        if (!was.type().equals(now.type()) || !was.form().equals(now.form()) || (casts.isEmpty() && !reprinted)) {
            retyped.add(new SchemaDiff.Retyping(now.name(), was.type(), now.type(), casts.isPresent()));
        }
        if (reprinted && casts.isPresent() && column.captured()) {
            values.renamedLabels(now)
                    .forEach((from, to) -> relabelled.add(new SchemaDiff.Relabelling(now.name(), from, to)));
        }
        if (was.stamp() != null && now.stamp() != null && !flags(was).equals(flags(now))) {
            altered.add(now.name());
        }

        if (olderColumn.captured() != column.captured()) {
            recaptured.add(column.name());
            return olderColumn.history().rewritten();
        } else if (!column.captured()) {
            return olderColumn.history();
        } else if (casts.isEmpty()) {
            rewritten.add(column.name());
            return olderColumn.history().rewritten();
        }
        return olderColumn.history().then(casts.get());
    }

    /** A row's id ignores the quotes around its key's values, but no other change in their spelling. */
    private boolean keepsRowIds(Column column, List<Cast> casts) {
        return !reshaping.body().key().contains(column.id())
                || casts.stream().map(Cast::kind).allMatch(kind -> switch (kind) {
                    case SAME -> true;
                    case QUOTED, UNQUOTED -> !column.type().endsWith("[]");
                    case RESCALED, ZONED, UNZONED, TIMED, UNTIMED, WIDENED, NARROWED, REPLACED -> false;
                });
    }

    private boolean keyChanged() {
        return !olderBody.key().equals(body.key());
    }

    private static List<SchemaDiff.TypedColumn> typedColumns(Definition definition) {
        return definition.columns().stream()
                .map(column -> new SchemaDiff.TypedColumn(column.name(), column.type()))
                .toList();
    }

    private static List<Boolean> flags(Attribute column) {
        return List.of(column.notNull(), column.hasDefault(), column.generated());
    }

    private static List<String> keyNames(Shape.Body shape) {
        return shape.key().stream()
                .flatMap(id -> shape.columns().stream().filter(column -> column.id() == id))
                .map(Column::name)
                .toList();
    }

    private static List<String> indexNames(Definition definition) {
        return definition.indexes().stream().map(Index::name).toList();
    }

    private static List<String> onlyIn(List<String> one, List<String> other) {
        return one.stream().filter(name -> !other.contains(name)).toList();
    }
}
