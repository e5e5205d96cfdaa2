package dev.tidemark.push.write;

import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.WriteRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Holds one edit's row against the sender's rules. Each method throws the problem to answer with.
 *
 * @param memberships as they were when the edit's turn came
 */
record RuleCheck(Edit edit, Membership.Lookup memberships) {
    /** The rule that decides on an existing row. Empty if the row is hidden. */
    Optional<WriteRule> grantFor(JsonRow row) {
        return edit.target().grantFor(row, memberships);
    }

    void requireMayChange(WriteRule grant, JsonRow before) {
        var refusal = edit.refusalBy(grant, edit.op());
        if (refusal != null) {
            throw refusal;
        }
        require(grant.before(edit.op()), before);
    }

    /**
     * Refuses before the write what would be refused after it. Otherwise a constraint would answer first, and tell a
     * user which values other users' rows have.
     */
    void requireUpdateMayPass(WriteRule grant, JsonRow before) {
        var expected = new HashMap<>(edit.values());
        edit.target().tested().forEach(column -> expected.computeIfAbsent(column.name(), before::raw));
        expected.keySet().removeAll(edit.add().keySet());
        if (!mayHold(grant.after(WriteOp.UPDATE), expected)) {
            throw outsideRule();
        }
    }

    /** The same for an insert, whose rule is not known until its defaults are. */
    void requireInsertMayPass(Map<String, String> row) {
        ApiException refusal = null;
        for (WriteRule grant : edit.target().grants()) {
            if (mayHold(grant.after(WriteOp.INSERT), row)) {
                var own = edit.refusalBy(grant, WriteOp.INSERT);
                if (own == null) {
                    return;
                }
                refusal = refusal == null ? own : refusal;
            }
        }
        throw refusal == null ? outsideRule() : refusal;
    }

    /**
     * The rule that allows a row just inserted: the first that it meets. With {@code check}, an earlier rule may allow
     * a row that it does not show, such as one made for a colleague.
     */
    WriteRule grantForInserted(JsonRow row) {
        var met = grantFor(row).orElse(null);
        if (met != null && allowsInsert(met, row)) {
            return met;
        }
        return edit.target().grants().stream()
                .takeWhile(grant -> !grant.equals(met))
                .filter(grant -> allowsInsert(grant, row))
                .findFirst()
                .orElseThrow(() -> Objects.requireNonNullElseGet(
                        met == null ? null : edit.refusalBy(met, WriteOp.INSERT), this::outsideRule));
    }

    void require(Condition condition, JsonRow row) {
        if (!meets(condition, row)) {
            throw outsideRule();
        }
    }

    private boolean allowsInsert(WriteRule grant, JsonRow row) {
        return meets(grant.after(WriteOp.INSERT), row) && edit.refusalBy(grant, WriteOp.INSERT) == null;
    }

    /** Takes each test of a column without a value to hold. */
    private boolean mayHold(Condition condition, Map<String, String> values) {
        var known = new ArrayList<>(edit.target().tested());
        var decidable = condition;
        if (known.removeIf(column -> !values.containsKey(column.name()))) {
            var knownIds = known.stream().map(Column::id).toList();
            decidable =
                    condition.mapTests(test -> test.columnIds().allMatch(knownIds::contains) ? test : Condition.all());
        }
        return meets(decidable, JsonRow.of(edit.target().canonical(known, values)));
    }

    private boolean meets(Condition condition, JsonRow row) {
        return condition.matches(edit.target().shape(), row, memberships);
    }

    private ApiException outsideRule() {
        return new ApiException(
                ErrorCode.FORBIDDEN,
                "The collection's rule for " + edit.target().shape().name() + " does not let this user write the row.",
                "The row must satisfy the rule both before and after the change.");
    }
}
