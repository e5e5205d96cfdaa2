package dev.tidemark.sync.view;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Entry;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.log.shape.Projections;
import dev.tidemark.problem.ApiException;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.Digests;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.membership.Conditions;
import dev.tidemark.sync.membership.RowRule;
import dev.tidemark.sync.membership.Sight;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows and columns of one table that one caller gets. Where several rules show different columns, each list of
 * columns has a number, which a {@link Sight} gives for a row.
 */
public final class TableView {
    public static final long NO_RULE = 0;

    private final Table table;
    private final @Nullable RuledTable ruled;
    private final List<RowRule> rules = new ArrayList<>();
    private final List<SentColumns> columnLists = new ArrayList<>();
    private final Projections projections = new Projections();
    private final SentColumns key;
    private final Shape deviceShape;
    private final long fingerprint;
    private @Nullable List<Column> candidateColumns;

    /** @param ruled bound to the caller; null for the whole table */
    TableView(Table table, @Nullable RuledTable ruled) {
        this.table = table;
        this.ruled = ruled;
        key = new SentColumns(shape().keyColumns(), this::nameOf);
        deviceShape = ruled == null ? shape() : ruled.deviceShape();
        fingerprint = ruled == null ? NO_RULE : fingerprintOf(ruled.rules());
        if (ruled == null) {
            add(Condition.all(), Condition.all(), shape().capturedColumns());
        } else {
            ruled.rules().forEach(rule -> add(rule.where(), rule.subset(), rule.columns()));
        }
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

    /** Differs once a rule, or a claim that one uses, does. */
    public long fingerprint() {
        return fingerprint;
    }

    /**
     * The rules with these params in their subsets. Params from a token may no longer fit a rule that has been saved
     * since. They then count as missing, and the table, which is being reloaded anyway, moves on from there.
     */
    public List<RowRule> rules(Params params) {
        try {
            return bound(params);
        } catch (ApiException misfit) {
            return bound(Params.NONE);
        }
    }

    /** Throws if a param does not fit its column. */
    List<RowRule> bound(Params params) {
        return rules.stream().map(rule -> rule.with(params)).toList();
    }

    public boolean isFiltered() {
        return rules.size() > 1 || !rules.get(0).shows().equals(Condition.all());
    }

    /** Whether one query gives the rows as they are sent, with no need to ask which rule each meets. */
    public boolean hasOneRule() {
        return rules.size() == 1;
    }

    public Stream<Membership> memberships() {
        return rules.stream()
                .flatMap(rule ->
                        Stream.concat(rule.where().memberships(), rule.subset().memberships()));
    }

    /** This table, and those that its rules read for membership. */
    public Stream<Integer> sourceIds() {
        return Stream.concat(Stream.of(id()), memberships().map(Membership::tableId));
    }

    /** For a table that {@link #hasOneRule}. Pass each row through {@link #sendVisible}. */
    public RowQuery visibleRows(Params params) {
        return Conditions.query(
                shape(), columnLists.get(0).columns(), rules(params).get(0).shows());
    }

    public byte[] sendVisible(byte[] row) {
        var sent = columnLists.get(0);
        return sent.of(row, sent.columns().size());
    }

    /** Rows with enough columns to be judged by the rules. Pass each through {@link #sendCandidate}. */
    public RowQuery candidateRows(Condition among) {
        return Conditions.query(shape(), candidateColumns(), among);
    }

    public byte[] sendCandidate(byte[] row, int columnList) {
        return columnLists.get(columnList).of(row, candidateColumns().size());
    }

    /** For an entry's row, which may be of an earlier shape. Null if a migration has outdated a value to be sent. */
    public byte @Nullable [] sendLogged(Shape encodedAs, byte[] row, int columnList) {
        var sent = columnLists.get(columnList);
        if (encodedAs.id() == shape().id()) {
            return sent.of(row, shape().capturedColumns().size());
        }
        var projection = projectionFrom(encodedAs);
        return projection.unknown().stream().anyMatch(sent.columns()::contains)
                ? null
                : sent.of(
                        projection.row(row),
                        shape().capturedColumns().size() - projection.unknown().size());
    }

    /** An entry's key as the table spells it now. */
    public byte[] presentKey(Shape encodedAs, byte[] stored) {
        return encodedAs.id() == shape().id()
                ? stored
                : projectionFrom(encodedAs).key(stored);
    }

    public byte[] sendKey(byte[] stored) {
        return key.of(stored, key.columns().size());
    }

    public Shape deviceShape() {
        return deviceShape;
    }

    /** Whether an update changed anything that the caller gets of the row, or that a rule tests. */
    public boolean notices(Entry update, int columnList) {
        var sent = columnLists.get(columnList).columns();
        // An erased column may have changed, and is not listed as such.
        return ruled == null
                || update.changed() == null
                || Stream.concat(update.changedColumnIds().stream(), update.erasedColumnIds().stream())
                        .anyMatch(id -> sent.stream().anyMatch(column -> column.id() == id) || tests(id));
    }

    /**
     * What brings rows of the held shape, which has the table's name and key, up to date. Empty if only a reload will do.
     *
     * @param heldSecrets the ids of the columns that were secret under the held shape
     * @param mayApply whether the caller can have rows under the rule of that number. The others' columns do not count.
     */
    public Optional<Alteration> alterationFrom(Shape held, Set<Integer> heldSecrets, IntPredicate mayApply) {
        if (ruled == null) {
            return Alteration.between(held, shape(), columnId -> true, Column::name);
        }
        var byRule = IntStream.range(0, rules.size())
                .filter(mayApply)
                .mapToObj(ruled.rules()::get)
                .map(rule -> alterationFrom(held, rule, heldSecrets))
                .distinct()
                .toList();
        // An alteration applies to every row, so all the rules must need the same.
        if (byRule.size() > 1 || Alteration.disturbs(projectionFrom(held), this::tests)) {
            return Optional.empty();
        }
        return byRule.isEmpty() ? Optional.of(Alteration.NONE) : byRule.get(0);
    }

    private Optional<Alteration> alterationFrom(Shape held, TableRule rule, Set<Integer> heldSecrets) {
        IntPredicate isKey = held.body().key()::contains;
        IntPredicate isSent = isKey.or(rule::lists);
        if (rule.rule().columnIds() != null) {
            return Alteration.between(held, shape(), isSent, this::nameOf);
        }
        // A rule that takes all columns stops sending one that has become secret, and devices must lose it.
        IntPredicate wasSent = isKey.or(id -> !heldSecrets.contains(id));
        return held.capturedColumns().stream().mapToInt(Column::id).anyMatch(wasSent.and(isSent.negate()))
                ? Optional.empty()
                : Alteration.between(held, shape(), isSent.and(wasSent), this::nameOf);
    }

    private Projection projectionFrom(Shape earlier) {
        return projections.between(earlier, shape());
    }

    private boolean tests(int columnId) {
        return rules.stream().anyMatch(rule -> rule.testedColumnIds().anyMatch(id -> id == columnId));
    }

    private String nameOf(Column column) {
        return ruled == null ? column.name() : ruled.nameOf(column);
    }

    /** Rules that show the same columns share a list, so that a row which passes between them is not sent again. */
    private void add(Condition where, Condition subset, List<Column> columns) {
        int number = columnLists.stream().map(SentColumns::columns).toList().indexOf(columns);
        if (number < 0) {
            number = columnLists.size();
            columnLists.add(new SentColumns(columns, this::nameOf));
        }
        rules.add(new RowRule(where, subset, number));
    }

    private List<Column> candidateColumns() {
        if (candidateColumns == null) {
            var sent = columnLists.stream()
                    .flatMap(list -> list.columns().stream())
                    .map(Column::id)
                    .collect(Collectors.toSet());
            candidateColumns = shape().capturedColumns().stream()
                    .filter(column -> sent.contains(column.id()) || tests(column.id()))
                    .toList();
        }
        return candidateColumns;
    }

    private static long fingerprintOf(List<TableRule> rules) {
        var each = rules.stream().map(TableRule::fingerprint).toList();
        return each.size() == 1 ? each.get(0) : Digests.of(each.toString()).getMostSignificantBits();
    }
}
