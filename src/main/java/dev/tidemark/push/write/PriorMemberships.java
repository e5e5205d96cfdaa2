package dev.tidemark.push.write;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.Target;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.value.json.JsonRow;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Memberships as they stood before a transaction. Until its first write it asks about single values, which is cheap
 * however large a set is. After that the tables show the transaction's own writes, and it can no longer ask.
 */
public final class PriorMemberships implements Membership.Lookup {
    /** The transaction must start again and {@link #loadWhole} first. */
    public static final class AskedTooLate extends RuntimeException {
        private AskedTooLate() {
            super(null, null, false, false);
        }
    }

    /** A query that may still be queued, for some values or, with null, for all. */
    private static final class Asked {
        final @Nullable Set<String> among;
        final Pipeline.Result<String> query;

        @Nullable
        Set<String> found;

        Asked(@Nullable Set<String> among, Pipeline.Result<String> query) {
            this.among = among;
            this.query = query;
        }

        boolean contains(String value) throws SQLException {
            if (found == null) {
                found = new HashSet<>(query.all());
            }
            return found.contains(value);
        }
    }

    private final Pipeline pipeline;
    private final Map<Membership, Asked> ahead = new HashMap<>();
    private final Map<Membership, Map<String, Asked>> singly = new HashMap<>();
    private final Map<Membership, Set<String>> newKeys = new HashMap<>();
    private boolean written;

    PriorMemberships(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /** Queues the questions that the edits already imply, so that they cost no round trip and come in time. */
    void askAhead(List<Edit> edits) throws SQLException {
        var values = new HashMap<Membership, Set<String>>();
        for (Edit edit : edits) {
            for (Condition.In test : edit.target().membershipTests()) {
                var column = test.column();
                String value = valueOf(
                        edit.target(), column, edit.values().containsKey(column.name()) ? edit.values() : edit.key());
                if (value != null) {
                    values.computeIfAbsent(test.membership(), set -> new HashSet<>())
                            .add(value);
                }
            }
        }
        for (var set : needed(edits)
                .filter(each -> each.column().equals(RuleColumn.ANY_ROW))
                .toList()) {
            values.remove(set);
            ahead.put(set, ask(set, null));
        }
        for (var each : values.entrySet()) {
            ahead.put(each.getKey(), ask(each.getKey(), each.getValue()));
        }
    }

    void loadWhole(List<Edit> edits) throws SQLException {
        for (var set : needed(edits).toList()) {
            ahead.put(set, ask(set, null));
        }
    }

    /**
     * Says that a column holds a key which a sequence gave in this transaction, so that no earlier row refers to
     * it. Without this, most inserts of a parent would ask too late, start again and waste a value of its sequence.
     */
    void noteNewKey(Target target, String column, String json) {
        for (Condition.In test : target.membershipTests()) {
            String value =
                    test.column().name().equals(column) ? valueOf(target, test.column(), Map.of(column, json)) : null;
            if (value != null) {
                newKeys.computeIfAbsent(test.membership(), set -> new HashSet<>())
                        .add(value);
            }
        }
    }

    void beforeWrite() {
        written = true;
    }

    @Override
    public boolean contains(Membership membership, String value) {
        if (newKeys.getOrDefault(membership, Set.of()).contains(value)) {
            return false;
        }
        try {
            var asked = ahead.get(membership);
            if (asked == null || (asked.among != null && !asked.among.contains(value))) {
                asked = askFor(membership, value);
            }
            return asked.contains(value);
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    private Asked askFor(Membership membership, String value) throws SQLException {
        var byValue = singly.computeIfAbsent(membership, set -> new HashMap<>());
        var asked = byValue.get(value);
        if (asked == null) {
            if (written) {
                throw new AskedTooLate();
            }
            asked = ask(membership, Set.of(value));
            byValue.put(value, asked);
        }
        return asked;
    }

    private Asked ask(Membership membership, @Nullable Set<String> among) throws SQLException {
        var query = among == null ? membership.valuesSql() : membership.valuesSql(among);
        var kind = membership.column().kind();
        return new Asked(among, pipeline.query(query.text(), row -> kind.ofStored(row.getString(1)), query.params()));
    }

    /** The sets that the edits' rules read, and those that decide whether an inserted row belongs to one of them. */
    private static Stream<Membership> needed(List<Edit> edits) {
        var tests = edits.stream()
                .map(Edit::target)
                .distinct()
                .flatMap(target -> target.membershipTests().stream())
                .toList();
        if (tests.isEmpty()) {
            return Stream.empty();
        }
        var insertedInto = edits.stream()
                .filter(edit -> edit.op() == WriteOp.INSERT || edit.mutation().upsert())
                .map(edit -> edit.target().shape().tableId())
                .collect(Collectors.toSet());
        return tests.stream()
                .flatMap(test -> withNested(test.membership(), insertedInto))
                .distinct();
    }

    private static Stream<Membership> withNested(Membership set, Set<Integer> insertedInto) {
        var nested = insertedInto.contains(set.tableId())
                ? set.where().testsOf(Condition.In.class)
                : Stream.<Condition.In>empty();
        return Stream.concat(Stream.of(set), nested.flatMap(test -> withNested(test.membership(), insertedInto)));
    }

    private static @Nullable String valueOf(Target target, RuleColumn column, Map<String, String> row) {
        var shape = target.shape();
        return shape.columnById(column.id())
                .filter(tested -> row.containsKey(tested.name()))
                .map(tested -> column.valueIn(shape, JsonRow.of(target.canonical(List.of(tested), row))))
                .orElse(null);
    }
}
