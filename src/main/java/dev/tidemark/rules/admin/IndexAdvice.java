package dev.tidemark.rules.admin;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.ValueKind;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the conditions for which PostgreSQL must read a whole table. */
final class IndexAdvice {
    private final Catalog catalog;
    private final ColumnFacts facts;

    IndexAdvice(Catalog catalog, ColumnFacts facts) {
        this.catalog = catalog;
        this.facts = facts;
    }

    Stream<String> on(TableRule rule) {
        var ofMemberships = Stream.of(rule.where(), rule.writeWhere())
                .flatMap(Condition::memberships)
                .flatMap(set -> on(set.where(), catalog.byId(set.tableId()).orElseThrow()));
        return Stream.concat(on(rule.where(), rule.table()), ofMemberships);
    }

    private Stream<String> on(Condition condition, Table table) {
        if (usesIndex(condition, table)) {
            return Stream.empty();
        }
        String remedy = condition
                .tests()
                .filter(test -> !usesIndex(test, table))
                // A claim or a membership tells users apart; a constant rarely narrows much.
                .sorted(Comparator.comparing(
                        test -> test instanceof Condition.Equals || test instanceof Condition.IsNull))
                .flatMap(test -> indexableColumn(test).stream())
                .findFirst()
                .map(column -> " Try: create index on " + table.name() + " (" + Identifier.display(column) + ")")
                .orElse(" Rules compare enums as text.");
        return Stream.of("The rule on " + table.name() + " cannot use an index, so it reads the whole table." + remedy);
    }

    private boolean usesIndex(Condition condition, Table table) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().anyMatch(part -> usesIndex(part, table));
        }
        if (condition instanceof Condition.AnyOf anyOf) {
            return anyOf.parts().stream().allMatch(part -> usesIndex(part, table));
        }
        return condition instanceof Condition.All
                || indexableColumn(condition)
                        .flatMap(column -> facts.of(table, column))
                        .filter(ColumnFactStore.Facts::leadsIndex)
                        .isPresent();
    }

    private static Optional<String> indexableColumn(Condition test) {
        return test instanceof Condition.IsNull isNull
                ? Optional.of(isNull.columnName())
                : test instanceof Condition.Comparing comparing
                                && comparing.column().comparison() != ValueKind.LABEL
                        ? Optional.of(comparing.column().name())
                        : Optional.empty();
    }
}
