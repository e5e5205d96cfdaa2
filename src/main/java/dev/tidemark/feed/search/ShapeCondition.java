package dev.tidemark.feed.search;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.search.Summary;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import dev.tidemark.value.json.JsonRow;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;

/** A {@code where} for the rows of one shape, which it reads as later migrations would have left them. */
final class ShapeCondition {
    private static final JsonRow NO_VALUES = JsonRow.of(new byte[] {'{', '}'});

    private final Shape logged;
    private final Condition condition;
    private final Shape tested;
    private final Projection projection;

    /** @param columns those that the condition tests, each as of the moment whose type it was read with */
    ShapeCondition(Shape logged, Condition condition, Collection<Column> columns) {
        this.logged = logged;
        this.condition = condition;
        tested = laterShape(logged, columns);
        projection = Projection.of(logged, tested);
    }

    /** Whether rows of the shape tell the values of a column as it was at some later moment. */
    static boolean tells(Shape logged, Column later) {
        return (logged.capture() != CaptureMode.KEYS || logged.body().key().contains(later.id()))
                && Projection.of(logged, laterShape(logged, List.of(later)))
                        .unknown()
                        .isEmpty();
    }

    boolean matches(JsonRow row) {
        return condition.matches(tested, projection.part(row));
    }

    /** The rows of a block of this shape that may match. */
    BitSet candidates(Summary summary) {
        return condition.accept(new ConditionInSummary(summary, this));
    }

    /** The outcome of one of its tests whose column the shape lacks, which is the same for every row. */
    boolean holdsWithoutValues(Condition test) {
        return test.matches(tested, projection.part(NO_VALUES));
    }

    /** Quotes and trailing zeros are no part of a number's normal form. */
    boolean keepsNormalForms(RuleColumn column) {
        Column then = logged.columnById(column.id()).orElseThrow();
        ValueKind kind = column.kind();
        boolean respelled = projection.respelled().stream().anyMatch(other -> other.id() == column.id());
        return SummaryValues.kindOf(then) == kind
                && (kind == ValueKind.INTEGER || kind == ValueKind.DECIMAL || !respelled);
    }

    /** Columns of different moments may share a name, so here each goes by its id. */
    private static Shape laterShape(Shape logged, Collection<Column> columns) {
        var byId = new LinkedHashMap<Integer, Column>();
        columns.forEach(column -> byId.put(
                column.id(),
                new Column(
                        column.id(), "" + column.id(), column.type(), column.form(), true, false, column.history())));
        return new Shape(Integer.MAX_VALUE, logged.tableId(), logged.body().with(List.copyOf(byId.values())));
    }
}
