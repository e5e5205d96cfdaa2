package dev.tidemark.push.write;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.key.ColumnValues;
import dev.tidemark.log.key.RowId;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** One table as one sender may use it, for the length of a push. */
public final class Target {
    private final TableRule rule;
    private final Shape shape;
    private final RowWriter writer;
    private final Condition writable;
    private final Map<String, Column> visible = new LinkedHashMap<>();
    private final List<Column> tested;
    private final List<Column> needed;
    private final List<String> keyNames;
    private final List<String> visibleNames;
    private final Map<WriteOp, Set<String>> writableNames = new EnumMap<>(WriteOp.class);

    public Target(TableRule rule, Pipeline pipeline) {
        this.rule = rule;
        shape = rule.table().shape();
        writer = new RowWriter(shape, pipeline);
        writable = Condition.allOf(List.of(
                rule.before(WriteOp.INSERT),
                rule.before(WriteOp.UPDATE),
                rule.before(WriteOp.DELETE),
                rule.after(WriteOp.UPDATE)));
        rule.columns().forEach(column -> visible.put(column.name(), column));
        keyNames = shape.keyColumns().stream().map(Column::name).toList();
        visibleNames = List.copyOf(visible.keySet());
        var testedIds = writable.columnIds().collect(Collectors.toSet());
        tested = shape.capturedColumns().stream()
                .filter(column -> testedIds.contains(column.id()))
                .toList();
        needed = shape.capturedColumns().stream()
                .filter(column -> visible.containsKey(column.name()) || testedIds.contains(column.id()))
                .toList();
    }

    TableRule rule() {
        return rule;
    }

    public Shape shape() {
        return shape;
    }

    public RowWriter writer() {
        return writer;
    }

    public Map<String, Column> visible() {
        return visible;
    }

    List<String> visibleNames() {
        return visibleNames;
    }

    boolean mayWrite(String column, WriteOp op) {
        return writableNames
                .computeIfAbsent(
                        op,
                        asked -> visibleNames.stream()
                                .filter(name -> rule.mayWrite(Objects.requireNonNull(visible.get(name)), asked))
                                .collect(Collectors.toSet()))
                .contains(column);
    }

    /** The columns that decide access. */
    List<Column> tested() {
        return tested;
    }

    /** The columns that decide access or are shown. A row of these must go through {@link #show} to reach a user. */
    List<Column> needed() {
        return needed;
    }

    public Condition writable() {
        return writable;
    }

    public String show(byte[] row) {
        var shown = new JsonBuffer(row.length);
        JsonRow.of(row).writeProjection(visible.keySet(), shown);
        return shown.toString();
    }

    /** The row as it stands, if the sender may see it by the present memberships. */
    public Optional<String> visibleRow(Map<String, String> key) throws SQLException {
        var where = rule.where().sql(RowFilter.ALIAS);
        return writer.read(key, List.copyOf(visible.values()), new RowFilter(where.text(), where.params()))
                .first()
                .map(found -> new String(found.row(), StandardCharsets.UTF_8));
    }

    /** The object of these columns' given values, spelled as the log would as far as that needs no database. */
    byte[] canonical(List<Column> columns, Map<String, String> values) {
        return ColumnValues.toObject(
                columns, column -> writer.canonical(column.name(), Objects.requireNonNull(values.get(column.name()))));
    }

    public boolean hasKey(Map<String, String> values) {
        return values.keySet().containsAll(keyNames);
    }

    List<String> keyNames() {
        return keyNames;
    }

    UUID rowId(byte[] key) {
        return RowId.of(shape.tableId(), key);
    }
}
