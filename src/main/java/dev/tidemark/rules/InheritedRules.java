package dev.tidemark.rules;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Heir;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries stored rules over from tables that were swapped out to their heirs, which have other ids. */
final class InheritedRules {
    /** No column has this id, so {@link RuleResolver} closes a table whose rule tests it. */
    private static final int MISSING = -1;

    private final Connection connection;
    private final Catalog catalog;
    private final long savedVersion;
    private final Map<Integer, Optional<Heir>> heirs = new HashMap<>();

    InheritedRules(Connection connection, Catalog catalog, long savedVersion) {
        this.connection = connection;
        this.catalog = catalog;
        this.savedVersion = savedVersion;
    }

    List<Rule> of(List<Rule> saved) {
        var ruledIds = saved.stream().map(Rule::tableId).toList();
        // An heir that has rules of its own must not show more than those do.
        return saved.stream()
                .map(rule -> heirOf(rule.tableId())
                        .map(heir -> ruledIds.contains(heir.tableId()) ? rule : moved(withConditions(rule), heir))
                        .orElseGet(() -> withConditions(rule)))
                .toList();
    }

    private Rule withConditions(Rule rule) {
        return rule.mapConditions(condition -> condition.accept(toHeirOf(rule.tableId())));
    }

    private static Rule moved(Rule rule, Heir heir) {
        var names = new HashMap<Integer, String>();
        if (rule.deviceNames() != null) {
            rule.deviceNames().forEach((id, name) -> heir.columnId(id).ifPresent(now -> names.put(now, name)));
        }
        return new Rule(
                heir.tableId(),
                rule.where(),
                rule.subset(),
                listed(rule.columnIds(), heir),
                rule.deviceNames() == null ? null : names,
                rule.pinnedOnUpgrade(),
                rule.history(),
                rule.write(),
                listed(rule.writeColumnIds(), heir),
                rule.writeWhere(),
                rule.writeWhereByOp(),
                rule.check());
    }

    private static @Nullable List<Integer> listed(@Nullable List<Integer> columnIds, Heir heir) {
        return columnIds == null
                ? null
                : columnIds.stream().flatMap(id -> heir.columnId(id).stream()).toList();
    }

    private ColumnMapping toHeirOf(int tableId) {
        return new ColumnMapping(
                saved -> new RuleColumn(columnId(saved.id(), tableId), saved.name(), saved.type(), saved.kind()),
                test -> new Condition.IsNull(columnId(test.columnId(), tableId), test.columnName()),
                this::membership);
    }

    private Membership membership(Membership set) {
        int tableId = set.tableId();
        var mapping = toHeirOf(tableId);
        return new Membership(
                heirOf(tableId).map(Heir::tableId).orElse(tableId),
                set.from(),
                mapping.column(set.column()),
                set.where().accept(mapping));
    }

    private int columnId(int saved, int tableId) {
        return heirOf(tableId).map(heir -> heir.columnId(saved).orElse(MISSING)).orElse(saved);
    }

    private Optional<Heir> heirOf(int tableId) {
        return heirs.computeIfAbsent(tableId, id -> {
            try {
                return Heir.of(connection, catalog, id, savedVersion);
            } catch (SQLException failure) {
                throw new DatabaseException(failure);
            }
        });
    }
}
