package dev.tidemark.rules.admin;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.condition.Condition;
import java.util.List;
import java.util.stream.Stream;

/** By trying values for a param and watching which rows come, a device can work out the column that it is compared with. */
final class ParamProbes {
    private ParamProbes() {}

    static void requireVisible(TableRule rule) {
        probes(rule.subset(), rule.columns()).findFirst().ifPresent(test -> {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    describe(test) + RuleResolver.describe(test.column().name(), rule.table())
                            + ", which the rule hides.",
                    "Add the column to 'columns'.");
        });
    }

    /** A table that is only looked up need not be in the collection, so the admin is told and not refused. */
    static Stream<String> warnings(TableRule rule, SyncCollection collection, Catalog catalog) {
        return rule.subset().memberships().flatMap(set -> {
            var shown = collection
                    .ruledTable(set.tableId())
                    .map(RuledTable::columns)
                    .orElse(List.of());
            var table = catalog.byId(set.tableId()).orElseThrow();
            return probes(set.where(), shown)
                    .map(test ->
                            describe(test) + RuleResolver.describe(test.column().name(), table)
                                    + ", which the collection does not show.");
        });
    }

    private static Stream<Condition.Input> probes(Condition condition, List<Column> shown) {
        return condition
                .testsOf(Condition.Input.class)
                .filter(test -> test.param()
                        && shown.stream()
                                .noneMatch(
                                        column -> column.id() == test.column().id()));
    }

    private static String describe(Condition.Input test) {
        return "By trying values for the param \"" + test.name() + "\", a device could work out ";
    }
}
