package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One of a sender's rules for a table, with what a push asks of it for every row worked out once. */
public final class WriteRule {
    private final TableRule rule;
    private final List<Column> columns;
    private final Set<String> visible = new LinkedHashSet<>();
    private final Map<WriteOp, Set<String>> writable = new EnumMap<>(WriteOp.class);
    private final Map<WriteOp, Condition> before = new EnumMap<>(WriteOp.class);
    private final Map<WriteOp, Condition> after = new EnumMap<>(WriteOp.class);

    WriteRule(TableRule rule) {
        this.rule = rule;
        columns = rule.columns();
        columns.forEach(column -> visible.add(column.name()));
    }

    public TableRule rule() {
        return rule;
    }

    public List<Column> columns() {
        return columns;
    }

    /** The names of {@link #columns}, as the table has them. */
    public Set<String> visible() {
        return visible;
    }

    public Condition before(WriteOp op) {
        return before.computeIfAbsent(op, rule::before);
    }

    public Condition after(WriteOp op) {
        return after.computeIfAbsent(op, rule::after);
    }

    public String show(JsonRow row) {
        var shown = new JsonBuffer(row.bytes().length);
        row.writeProjection(visible, shown);
        return shown.toString();
    }

    boolean mayWrite(String column, WriteOp op) {
        return writable.computeIfAbsent(
                        op,
                        asked -> columns.stream()
                                .filter(each -> rule.mayWrite(each, asked))
                                .map(Column::name)
                                .collect(Collectors.toSet()))
                .contains(column);
    }
}
