package dev.tidemark.rules;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Narrowing;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One of a table's rules, as it holds against the present catalog. After {@link #bind} it is one user's. */
public final class TableRule {
    private final Table table;
    private final Rule rule;
    private final Map<Integer, String> deviceNames;

    /** Takes the device names of all the table's rules. */
    public TableRule(Table table, Rule rule, Map<Integer, String> deviceNames) {
        this.table = table;
        this.rule = rule;
        this.deviceNames = deviceNames;
    }

    public TableRule bind(Map<String, Object> claims) {
        return new TableRule(table, rule.mapConditions(condition -> condition.bind(claims)), deviceNames);
    }

    public Table table() {
        return table;
    }

    public Rule rule() {
        return rule;
    }

    public Condition where() {
        return rule.where();
    }

    /** Narrows {@link #where} to what a device wants now. Its params are open until {@link Condition#bindParams}. */
    public Condition subset() {
        return Objects.requireNonNullElse(rule.subset(), Condition.all());
    }

    /** How far reading under this rule narrows the changes of its table, and of each that it reads for membership. */
    public Stream<Narrowing> narrowings() {
        var shown = Condition.allOf(List.of(where(), subset()));
        return Stream.concat(
                Stream.of(Narrowing.of(table.id(), shown)),
                shown.memberships().map(set -> Narrowing.of(set.tableId(), set.where())));
    }

    /** Whether a user may read the history of a row that this rule shows. */
    public boolean history() {
        return rule.history();
    }

    public boolean allows(WriteOp op) {
        return rule.write().contains(op);
    }

    /** What a row must meet before it is updated or deleted. */
    public Condition before(WriteOp op) {
        return Condition.allOf(List.of(where(), writeWhere(op)));
    }

    /**
     * What a row must meet after it is inserted or updated.
     *
     * <p>An insert has no row before it. If {@code check} replaced everything, a rule for managers would let anybody
     * insert. So what the other conditions ask of the user alone still counts, as does one written for inserts.
     */
    public Condition after(WriteOp op) {
        var check = rule.check();
        if (check == null || op != WriteOp.INSERT) {
            return check == null ? before(op) : check;
        }
        var ofUser = before(op).mapTests(test -> test.columnIds().findAny().isEmpty() ? test : Condition.all());
        return Condition.allOf(
                List.of(ofUser, rule.writeWhereByOp() == null ? Condition.all() : writeWhere(op), check));
    }

    /** The visible columns now, in table order. */
    public List<Column> columns() {
        return columnsOf(table.shape());
    }

    /** The columns of a row of that shape, perhaps an older one, that may be shown now. The key is among them. */
    public List<Column> columnsOf(Shape shape) {
        return shape.capturedColumns().stream().filter(this::shows).toList();
    }

    /** Whether a rule gives the column without naming it. A credential may be captured for auditors or a condition alone. */
    public static boolean goesUnnamed(Column column, Table table) {
        return !table.options().isSensitive(column.name());
    }

    /** What devices call the column. */
    public String nameOf(Column column) {
        return deviceNames.getOrDefault(column.id(), column.name());
    }

    /** Whether the rule names this column or takes all. The column may since have been dropped. */
    public boolean lists(int columnId) {
        return rule.columnIds() == null
                ? table.shape()
                        .columnById(columnId)
                        .map(column -> goesUnnamed(column, table))
                        .orElse(true)
                : rule.columnIds().contains(columnId);
    }

    /** Whether a value may be pushed for this column. An insert may name its key, unless a sequence fills that. */
    public boolean mayWrite(Column column, WriteOp op) {
        return shows(column)
                && (rule.writeColumnIds() == null
                        || listsAsWritable(column)
                        || (op == WriteOp.INSERT && isKey(column)));
    }

    public boolean listsAsWritable(Column column) {
        return rule.writeColumnIds() != null && rule.writeColumnIds().contains(column.id());
    }

    /**
     * Changes when the conditions for reading, the claim values that they use, the stated columns or their device names
     * do. Renames, new columns and the values of params leave it alone, and it is the same on every replica.
     */
    public long fingerprint() {
        // A rule that the upgrade pinned keeps the text that it had, or all its devices would reload.
        var columns = rule.pinnedOnUpgrade() ? "*" : rule.columnIds() == null ? "all" : new TreeSet<>(rule.columnIds());
        String text = table.id() + " " + columns + " " + where().identity()
                + (rule.subset() == null ? "" : " subset " + subset().identity())
                + (deviceNames.isEmpty() ? "" : " as " + new TreeMap<>(deviceNames));
        return Digests.of(text).getMostSignificantBits();
    }

    private Condition writeWhere(WriteOp op) {
        return Objects.requireNonNullElse(rule.writeWhere(op), Condition.all());
    }

    private boolean shows(Column column) {
        return table.shape().columnById(column.id()).filter(Column::captured).isPresent()
                && (lists(column.id()) || isKey(column));
    }

    private boolean isKey(Column column) {
        return table.shape().body().key().contains(column.id());
    }
}
