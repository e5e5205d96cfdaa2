package dev.tidemark.push.write;

import dev.tidemark.catalog.Shape;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows that a transaction has inserted within their rules, as they were inserted. They count for memberships beside
 * the rows that stood before it. What triggers and functions write does not, or a row could grant the access it needs.
 */
final class Parents {
    private record Parent(int place, Shape shape, JsonRow row) {}

    private record MemberColumn(int tableId, RuleColumn column) {}

    /** The first so many parents, by their value in one column. */
    private static final class Index {
        final Map<String, List<Parent>> byValue = new HashMap<>();
        int covered;
    }

    private final Membership.Lookup prior;
    private final List<Parent> parents = new ArrayList<>();
    private final Map<MemberColumn, Index> indexes = new HashMap<>();

    Parents(Membership.Lookup prior) {
        this.prior = prior;
    }

    void add(Shape shape, JsonRow row) {
        parents.add(new Parent(parents.size(), shape, row));
    }

    /** The memberships as they are at this point of the transaction. Later inserts leave the result alone. */
    Membership.Lookup soFar() {
        return first(parents.size());
    }

    private Membership.Lookup first(int count) {
        return count == 0 ? prior : (set, value) -> contains(set, value, count);
    }

    private boolean contains(Membership set, String value, int count) {
        for (Parent parent : withValue(set, value)) {
            if (parent.place() >= count) {
                break;
            }
            if (set.where().matches(parent.shape(), parent.row(), first(count))) {
                return true;
            }
            // No other row of the table has this key, so there is nothing to ask the database.
            if (parent.shape().body().key().equals(List.of(set.column().id()))) {
                return false;
            }
        }
        return prior.contains(set, value);
    }

    private List<Parent> withValue(Membership set, String value) {
        var index = indexes.computeIfAbsent(new MemberColumn(set.tableId(), set.column()), column -> new Index());
        for (; index.covered < parents.size(); index.covered++) {
            var parent = parents.get(index.covered);
            String own = parent.shape().tableId() == set.tableId()
                    ? set.column().valueIn(parent.shape(), parent.row())
                    : null;
            if (own != null) {
                index.byValue.computeIfAbsent(own, absent -> new ArrayList<>()).add(parent);
            }
        }
        return index.byValue.getOrDefault(value, List.of());
    }
}
