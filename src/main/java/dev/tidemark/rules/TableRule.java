package dev.tidemark.rules;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.rules.condition.Condition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** A rule that holds against the present catalog. After {@link #bind} it is one user's view of the table. */
public final class TableRule {
    private final Table table;
    private final Rule rule;

    public TableRule(Table table, Rule rule) {
        this.table = table;
        this.rule = rule;
    }

    /** An end user gets the rows that the claims admit. Rules do not narrow the rows of admins and auditors. */
    public TableRule bind(Caller caller) {
        return caller.role() == Role.USER
                ? bind(caller.claims())
                : new TableRule(table, rule.mapConditions(condition -> new Condition.All()));
    }

    public TableRule bind(Map<String, Object> claims) {
        return new TableRule(table, rule.mapConditions(condition -> condition.bind(claims)));
    }

    public Table table() {
        return table;
    }

    public Condition where() {
        return rule.where();
    }

    /** What a row must meet, beside {@link #where}, before and after it is written. */
    public Condition writeWhere() {
        return Objects.requireNonNullElse(rule.writeWhere(), new Condition.All());
    }

    public boolean allows(WriteOp op) {
        return rule.write().contains(op);
    }

    /** The visible columns now, in table order. */
    public List<Column> columns() {
        return columnsOf(table.shape());
    }

    /** The columns of a row of that shape, perhaps an older one, that may be shown now. The key is among them. */
    public List<Column> columnsOf(Shape shape) {
        return shape.capturedColumns().stream().filter(this::shows).toList();
    }

    /** Whether the rule names this column or takes all. The column may since have been dropped. */
    public boolean lists(int columnId) {
        return rule.columnIds() == null || rule.columnIds().contains(columnId);
    }

    /** Whether a value may be pushed for this column. An insert may always name its key. */
    public boolean mayWrite(Column column, WriteOp op) {
        return shows(column)
                && (rule.writeColumnIds() == null
                        || rule.writeColumnIds().contains(column.id())
                        || (op == WriteOp.INSERT && isKey(column)));
    }

    /**
     * Changes when the row test, the claim values that it uses or the stated column list does. Renames and new columns
     * leave it alone, and it is the same on every replica.
     */
    public long fingerprint() {
        var columns = rule.columnIds() == null ? "*" : new TreeSet<>(rule.columnIds());
        String text = table.id() + " " + columns + " " + identity(where());
        return Digests.of(text).getMostSignificantBits();
    }

    private boolean shows(Column column) {
        return table.shape().columnById(column.id()).filter(Column::captured).isPresent()
                && (lists(column.id()) || isKey(column));
    }

    private boolean isKey(Column column) {
        return table.shape().body().key().contains(column.id());
    }

    private static String identity(Condition condition) {
        if (condition instanceof Condition.And and) {
            return "and"
                    + and.parts().stream().map(TableRule::identity).sorted().toList();
        }
        if (condition instanceof Condition.AnyOf anyOf) {
            return "or"
                    + anyOf.parts().stream().map(TableRule::identity).sorted().toList();
        }
        if (condition instanceof Condition.Equals equals) {
            return equals.column().id() + "="
                    + equals.values().stream()
                            .sorted()
                            .map(value -> value.length() + ":" + value)
                            .toList();
        }
        if (condition instanceof Condition.In in) {
            var set = in.membership();
            return in.column().id() + " in"
                    + List.of(set.tableId(), set.column().id(), identity(set.where()));
        }
        if (condition instanceof Condition.IsNull isNull) {
            return isNull.columnId() + " null";
        }
        return condition instanceof Condition.All ? "all" : "none";
    }
}
