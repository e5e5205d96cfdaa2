package dev.tidemark.sync.view;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Entry;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.membership.Conditions;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows and columns of one table that one caller gets. */
public final class TableView {
    public static final long NO_RULE = 0;

    private static final Condition EVERY_ROW = new Condition.All();

    private final Table table;
    private final @Nullable TableRule rule;
    private final List<Column> columns;
    private final long fingerprint;
    private @Nullable List<Column> neededColumns;

    /** @param rule bound to the caller; null for the whole table */
    TableView(Table table, @Nullable TableRule rule) {
        this.table = table;
        this.rule = rule;
        columns = rule == null ? table.shape().capturedColumns() : rule.columns();
        fingerprint = rule == null ? NO_RULE : rule.fingerprint();
    }

    public int id() {
        return table.id();
    }

    public Table table() {
        return table;
    }

    public Shape shape() {
        return table.shape();
    }

    /** Differs once the rule, or a claim that it uses, does. */
    public long fingerprint() {
        return fingerprint;
    }

    public Condition where() {
        return rule == null ? EVERY_ROW : rule.where();
    }

    public boolean isFiltered() {
        return !(where() instanceof Condition.All);
    }

    public boolean readsMemberships() {
        return where().memberships().findAny().isPresent();
    }

    /** This table, and those that its rule reads for membership. */
    public Stream<Integer> sourceIds() {
        return Stream.concat(Stream.of(id()), where().memberships().map(Membership::tableId));
    }

    public RowQuery visibleRows() {
        return Conditions.query(shape(), columns, where());
    }

    /** Rows with enough columns to be judged by the rule and then sent. */
    public RowQuery candidateRows(Condition among) {
        return Conditions.query(shape(), neededColumns(), among);
    }

    /** The caller's columns of one of the {@link #candidateRows}. */
    public byte[] projectCandidate(byte[] row) {
        return neededColumns().size() == columns.size() ? row : project(shape(), row);
    }

    /** The caller's columns of a row that was encoded under this table's shape or an earlier one. */
    public byte[] project(Shape encodedAs, byte[] row) {
        if (rule == null
                || (encodedAs.id() == shape().id()
                        && columns.size() == encodedAs.capturedColumns().size())) {
            return row;
        }
        var out = new JsonBuffer(row.length);
        JsonRow.of(row).writeProjection(name -> isAmong(columns, name), out);
        return out.toByteArray();
    }

    /** Whether an update changed anything that the caller gets or that the rule tests. */
    public boolean notices(Entry update) {
        if (rule == null || columns.size() == shape().capturedColumns().size()) {
            return true;
        }
        var needed = neededColumns();
        // An erased column may have changed, and is not listed as such.
        return Stream.concat(update.changedColumnIds().stream(), update.erasedColumnIds().stream())
                .anyMatch(id -> needed.stream().anyMatch(column -> column.id() == id));
    }

    /** Whether rows of the older shape can stand beside those of the newer. A column that a row lacks reads as null. */
    public boolean survives(Shape older, Shape newer) {
        return older.name().equals(newer.name())
                && older.body().key().equals(newer.body().key())
                && older.capturedColumns().stream()
                        .filter(column -> rule == null
                                || rule.lists(column.id())
                                || older.keyColumns().contains(column))
                        .allMatch(column -> newer.columnById(column.id())
                                .filter(later -> isSentAlike(column, later))
                                .isPresent());
    }

    private List<Column> neededColumns() {
        if (neededColumns == null) {
            neededColumns = Stream.concat(columns.stream(), Conditions.testedColumns(shape(), where()))
                    .distinct()
                    .toList();
        }
        return neededColumns;
    }

    private static boolean isAmong(List<Column> columns, String name) {
        for (var column : columns) {
            if (column.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSentAlike(Column older, Column newer) {
        return newer.captured()
                && older.name().equals(newer.name())
                && older.form().equals(newer.form());
    }
}
