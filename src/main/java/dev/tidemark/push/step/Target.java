package dev.tidemark.push.step;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.log.key.ColumnValues;
import dev.tidemark.log.key.RowId;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One table as one sender may use it, for the length of a push. Rows have the table's own column names here, and get the
 * device's only in {@link #forDevice}.
 */
public final class Target {
    private final RuledTable ruled;
    private final Shape shape;
    private final RowWriter writer;
    private final TablePast past;
    private final List<WriteRule> grants;
    private final Map<String, Column> visible = new LinkedHashMap<>();
    private final List<Column> tested;
    private final List<Column> needed;
    private final List<String> keyNames;
    private final List<Condition.In> membershipTests;
    private final boolean renames;

    /** Takes rules that are bound to the sender, and the columns that any rule of the collection tests. */
    Target(RuledTable ruled, Set<Integer> testedIds, TablePast past, Pipeline pipeline) {
        this.ruled = ruled;
        this.past = past;
        shape = ruled.table().shape();
        writer = new RowWriter(shape, pipeline);
        grants = ruled.rules().stream().map(WriteRule::new).toList();
        ruled.columns().forEach(column -> visible.put(column.name(), column));
        keyNames = shape.keyColumns().stream().map(Column::name).toList();
        renames = ruled.renames();
        tested = shape.capturedColumns().stream()
                .filter(column -> testedIds.contains(column.id()))
                .toList();
        needed = shape.capturedColumns().stream()
                .filter(column -> visible.containsKey(column.name()) || testedIds.contains(column.id()))
                .toList();
        membershipTests = grants.stream()
                .flatMap(grant -> Stream.concat(
                        Stream.of(WriteOp.values()).map(grant::before),
                        Stream.of(grant.rule().where(), grant.after(WriteOp.UPDATE))))
                .flatMap(condition -> condition.testsOf(Condition.In.class))
                .distinct()
                .toList();
    }

    public Shape shape() {
        return shape;
    }

    public RowWriter writer() {
        return writer;
    }

    public List<WriteRule> grants() {
        return grants;
    }

    /** The rule that decides what the sender may see and do with this row. Empty if the row is hidden. */
    public Optional<WriteRule> grantFor(JsonRow row, Membership.Lookup memberships) {
        return ruled.firstMet(shape, row, memberships)
                .map(rule -> grants.get(ruled.rules().indexOf(rule)));
    }

    /** The columns that any of the sender's rules shows. */
    public Map<String, Column> visible() {
        return visible;
    }

    /** The columns that decide access, to this table or another. */
    public List<Column> tested() {
        return tested;
    }

    /** The columns that decide access or are shown. A row of these must go through {@link WriteRule#show}. */
    public List<Column> needed() {
        return needed;
    }

    /** Every test of another table that reading or writing a row may need. */
    public List<Condition.In> membershipTests() {
        return membershipTests;
    }

    /** The row as it stands, if the sender may see it by the present memberships. */
    public Optional<String> visibleRow(Map<String, String> key) throws SQLException {
        var notEarlier = RowFilter.ALL;
        for (WriteRule grant : grants) {
            var where = grant.rule().where().sql(RowFilter.ALIAS);
            var filter = notEarlier.and(new RowFilter(where.text(), where.params()));
            var found = writer.read(key, grant.columns(), filter).first();
            if (found.isPresent()) {
                return Optional.of(new String(found.get().row(), StandardCharsets.UTF_8));
            }
            notEarlier = notEarlier.and(new RowFilter(where.text() + " is not true", where.params()));
        }
        return Optional.empty();
    }

    /** The object of these columns' given values, spelled as the log would as far as that needs no database. */
    public byte[] canonical(List<Column> columns, Map<String, String> values) {
        return ColumnValues.toObject(
                columns, column -> writer.canonical(column.name(), Objects.requireNonNull(values.get(column.name()))));
    }

    public boolean hasKey(Map<String, String> values) {
        return values.keySet().containsAll(keyNames);
    }

    /** A key that was written under an earlier shape, under today's names. Empty if the key has other columns now. */
    public Optional<Map<String, String>> keyFrom(int shapeId, byte[] key) throws SQLException {
        return (shapeId == shape.id() ? Optional.of(shape) : past.shape(shapeId))
                .flatMap(then -> NewRow.of(then, key, Set.of()).keyIn(shape));
    }

    public UUID rowId(byte[] key) {
        return RowId.of(shape.tableId(), key);
    }

    public String deviceName(String column) {
        return renames ? shape.column(column).map(ruled::nameOf).orElse(column) : column;
    }

    public PushedRow forDevice(PushedRow answer) {
        return !renames
                ? answer
                : new PushedRow(
                        answer.mutation(),
                        answer.table(),
                        forDevice(answer.key()),
                        answer.row() == null ? null : forDevice(answer.row()),
                        answer.changed().stream().map(this::deviceName).toList());
    }

    public String forDevice(String row) {
        var members = new LinkedHashMap<String, String>();
        RowWriter.members(row.getBytes(StandardCharsets.UTF_8))
                .forEach((name, value) -> members.put(deviceName(name), value));
        return RowWriter.object(members);
    }

    String describe(String column) {
        return shape.name() + "." + Identifier.display(deviceName(column));
    }

    List<String> keyNames() {
        return keyNames;
    }

    TablePast past() {
        return past;
    }
}
