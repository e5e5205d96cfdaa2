package dev.tidemark.rules.admin;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.condition.Bound;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Narrowing;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the conditions for which PostgreSQL must read a whole table, or sync all of its changes. */
final class IndexAdvice {
    /** How PostgreSQL finds the rows, from best to worst. */
    private enum Reach {
        INDEX,
        /** No index yet on a column that tells users or devices apart. */
        NEEDS_INDEX,
        /** No index yet on a column that is compared with a constant, which rarely narrows much. */
        COULD_USE_INDEX,
        NO_INDEX_HELPS,
        /** The condition asks nothing of the rows, so reading them all wastes nothing. */
        EVERY_ROW
    }

    private record Finding(Reach reach, String index) {}

    private static final Finding EVERY_ROW = new Finding(Reach.EVERY_ROW, "");
    private static final Finding NO_INDEX_HELPS = new Finding(Reach.NO_INDEX_HELPS, "");

    private final Catalog catalog;
    private final ColumnFacts facts;

    IndexAdvice(Catalog catalog, ColumnFacts facts) {
        this.catalog = catalog;
        this.facts = facts;
    }

    Stream<String> on(TableRule rule) {
        var ofMemberships = rule.rule()
                .memberships()
                .flatMap(set -> on(set.where(), catalog.byId(set.tableId()).orElseThrow()));
        var ofChanges = rule.narrowings()
                .filter(narrowing -> narrowing.degree() == Narrowing.Degree.NONE)
                .map(narrowing -> "The rule on "
                        + catalog.byId(narrowing.tableId()).orElseThrow().name()
                        + " cannot find changes by value, so each device's pull goes through all of the table's."
                        + " Add a test with 'claim', 'param', 'in' or 'equals' that every row must meet.");
        return Stream.of(
                        on(Condition.allOf(List.of(rule.where(), rule.subset())), rule.table()),
                        ofMemberships,
                        ofChanges)
                .flatMap(warnings -> warnings);
    }

    private Stream<String> on(Condition condition, Table table) {
        var finding = condition.accept(new Finder(table));
        String problem = "The rule on " + table.name() + " cannot use an index, so it reads the whole table.";
        return switch (finding.reach()) {
            case INDEX, EVERY_ROW -> Stream.empty();
            case NEEDS_INDEX, COULD_USE_INDEX ->
                Stream.of(problem + " Try: create index on " + table.name() + " (" + finding.index() + ")");
            case NO_INDEX_HELPS -> Stream.of(problem + " No index serves 'not', an enum or money.");
        };
    }

    private final class Finder implements Condition.Visitor<Finding> {
        private final Table table;

        Finder(Table table) {
            this.table = table;
        }

        @Override
        public Finding all() {
            return EVERY_ROW;
        }

        @Override
        public Finding input(Condition.Input test) {
            return compared(test.column(), test.bound(), Reach.NEEDS_INDEX);
        }

        @Override
        public Finding hasClaim(Condition.HasClaim test) {
            return EVERY_ROW;
        }

        @Override
        public Finding equalTo(Condition.Equals test) {
            return compared(test.column(), null, Reach.COULD_USE_INDEX);
        }

        @Override
        public Finding range(Condition.Range test) {
            return compared(test.column(), test.bound(), Reach.COULD_USE_INDEX);
        }

        @Override
        public Finding isNull(Condition.IsNull test) {
            return lookUp(test.columnName(), false, Reach.COULD_USE_INDEX);
        }

        @Override
        public Finding in(Condition.In test) {
            return test.column().equals(RuleColumn.ANY_ROW)
                    ? EVERY_ROW
                    : compared(test.column(), null, Reach.NEEDS_INDEX);
        }

        /** The planner turns a negated range or null test into the opposite one. */
        @Override
        public Finding not(Condition.Not not) {
            var inner = not.inner();
            boolean hasOpposite = inner instanceof Condition.Range
                    || inner instanceof Condition.IsNull
                    || (inner instanceof Condition.Input input && input.bound() != null);
            return hasOpposite || inner.columnIds().findAny().isEmpty() ? inner.accept(this) : NO_INDEX_HELPS;
        }

        /** One part that finds the rows is enough. */
        @Override
        public Finding and(Condition.And and) {
            return findings(and).min(Comparator.comparing(Finding::reach)).orElse(EVERY_ROW);
        }

        /** Every part must find its rows. A missing index is named first, since that can be mended. */
        @Override
        public Finding anyOf(Condition.AnyOf anyOf) {
            return findings(anyOf)
                    .min(Comparator.comparing((Finding finding) -> finding.reach() == Reach.EVERY_ROW)
                            .thenComparing(finding -> finding.reach() == Reach.INDEX)
                            .thenComparing(Finding::reach))
                    .orElse(EVERY_ROW);
        }

        private Stream<Finding> findings(Condition.Junction junction) {
            return junction.parts().stream().map(part -> part.accept(this));
        }

        private Finding compared(RuleColumn column, @Nullable Bound bound, Reach without) {
            return column.kind() == ValueKind.LABEL || column.kind() == ValueKind.MONEY
                    ? NO_INDEX_HELPS
                    : lookUp(column.name(), bound != null && column.kind().isText(), without);
        }

        private Finding lookUp(String column, boolean inC, Reach without) {
            boolean indexed = facts.of(table, column)
                    .filter(inC ? ColumnFactStore.Facts::leadsIndexInC : ColumnFactStore.Facts::leadsIndex)
                    .isPresent();
            return new Finding(
                    indexed ? Reach.INDEX : without, Identifier.display(column) + (inC ? " collate \"C\"" : ""));
        }
    }
}
