package dev.tidemark.push.step;

import static dev.tidemark.problem.ApiException.invalid;

import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.rules.SequenceKeys;
import dev.tidemark.rules.WriteOp;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one table's mutations into edits, and refuses those that are malformed or that no row could allow. */
final class EditReader {
    private final Connection connection;
    private final Target target;
    private final DeviceNames names;
    private @Nullable Set<String> sequenceKeys;

    EditReader(Connection connection, Target target) {
        this.connection = connection;
        this.target = target;
        names = new DeviceNames(target);
    }

    Edit read(int index, Mutation mutation, WriteOp op) throws SQLException {
        var key = names.translate(mutation.givenKey());
        var values = names.translate(mutation.givenValues());
        if (op == WriteOp.UPDATE && !values.isEmpty()) {
            // A client that sends whole rows repeats the key. Setting it would fail on a GENERATED ALWAYS column.
            values.entrySet().removeIf(value -> isSame(value.getKey(), key.get(value.getKey()), value.getValue()));
        }
        var base = names.translateSeen(mutation.givenBase());
        var add = new LinkedHashMap<String, BigDecimal>();
        names.translate(mutation.givenAdd())
                .forEach((name, json) -> add.put(name, Amounts.read(target, column(name), json)));
        var keyRefs = new LinkedHashMap<String, String>();
        var valueRefs = new LinkedHashMap<String, String>();
        boolean findsByKey = op != WriteOp.INSERT && mutation.ref() == null;
        names.translate(mutation.givenRefs()).forEach((name, ref) -> {
            boolean completesKey = findsByKey && target.keyNames().contains(name) && !key.containsKey(name);
            (completesKey ? keyRefs : valueRefs).put(name, ref);
        });
        boolean keyMatters = op == WriteOp.INSERT
                || mutation.upsert()
                || Stream.of(values, add, valueRefs)
                        .anyMatch(given -> !Collections.disjoint(given.keySet(), target.keyNames()));
        var edit = new Edit(
                index,
                target,
                mutation,
                op,
                key,
                values,
                add,
                base,
                keyRefs,
                valueRefs,
                op == WriteOp.DELETE && !mutation.force() ? addedSince(base.keySet()) : Set.of(),
                keyMatters ? sequenceKeys() : Set.of());
        requireAllowed(edit);
        requireKey(edit);
        requireFittingParts(edit);
        requireBase(edit);
        return edit;
    }

    private Set<String> addedSince(Set<String> seen) throws SQLException {
        var unseen = new HashSet<String>();
        for (Column column : target.visible().values()) {
            if (!seen.contains(column.name())
                    && !target.keyNames().contains(column.name())
                    && target.past()
                            .cameAfter(
                                    column.id(),
                                    seen.stream().map(name -> column(name).id()).toList())) {
                unseen.add(column.name());
            }
        }
        return unseen;
    }

    private Set<String> sequenceKeys() throws SQLException {
        if (sequenceKeys == null) {
            sequenceKeys = SequenceKeys.of(connection, target.shape()).stream()
                    .map(Column::name)
                    .collect(Collectors.toSet());
        }
        return sequenceKeys;
    }

    /** Which rule decides is known only with the row. Until then, one that would allow the edit is enough. */
    private void requireAllowed(Edit edit) {
        ApiException refusal = null;
        for (WriteRule grant : target.grants()) {
            var own = edit.refusalBy(grant, edit.op());
            if (own == null) {
                return;
            }
            refusal = refusal == null || grant.rule().allows(edit.op()) ? own : refusal;
        }
        throw Objects.requireNonNull(refusal);
    }

    private void requireKey(Edit edit) {
        var key = edit.key();
        boolean insert = edit.op() == WriteOp.INSERT;
        boolean byRef = !insert && edit.mutation().ref() != null;
        if (byRef && !key.isEmpty()) {
            throw invalid("A mutation has both 'key' and 'ref'.", "Name the row by one of them.");
        }
        if (!target.keyNames().containsAll(key.keySet())
                || key.containsValue("null")
                || !(insert
                        || byRef
                        || key.size() + edit.keyRefs().size()
                                == target.keyNames().size())) {
            throw invalid(
                    "'key' is not a key of " + target.shape().name() + ".",
                    target.keyNames().stream()
                            .map(target::deviceName)
                            .collect(Collectors.joining(", ", "Give a value for exactly these columns: ", ".")));
        }
        if (!key.isEmpty() && (insert || edit.mutation().upsert())) {
            var given = key.keySet().stream().map(this::column).toList();
            if (!Collections.disjoint(key.keySet(), edit.valueRefs().keySet())
                    || !Arrays.equals(target.canonical(given, key), target.canonical(given, edit.row()))) {
                throw invalid("'key' and 'values' give different keys.", "Give the key once.");
            }
        }
    }

    private void requireFittingParts(Edit edit) {
        var mutation = edit.mutation();
        var written = edit.written(WriteOp.UPDATE);
        if (mutation.function() != null || mutation.args() != null) {
            throw invalid("Only a call has 'function' and 'args'.", "Leave them out.");
        }
        if (edit.op() != WriteOp.UPDATE && (mutation.upsert() || !edit.add().isEmpty())) {
            throw invalid("Only an update can be an upsert, or have 'add'.", "Leave it out.");
        }
        if (edit.op() == WriteOp.DELETE && !written.isEmpty()) {
            throw invalid(
                    "A delete has 'values', or 'refs' beside its key.", "Put the row that the client saw in 'base'.");
        }
        if (edit.op() == WriteOp.UPDATE
                && !mutation.upsert()
                && written.isEmpty()
                && mutation.givenValues().isEmpty()) {
            throw invalid("An update has no 'values'.", "Give at least one column in 'values', 'add' or 'refs'.");
        }
        for (String name : written) {
            if (count(edit.values(), name) + count(edit.add(), name) + count(edit.valueRefs(), name) > 1) {
                throw invalid(
                        target.describe(name) + " is in more than one of 'values', 'add' and 'refs'.", "Give it once.");
            }
        }
    }

    private void requireBase(Edit edit) {
        if (edit.op() != WriteOp.UPDATE
                || edit.mutation().upsert()
                || edit.mutation().force()) {
            return;
        }
        for (String name : edit.written(WriteOp.UPDATE)) {
            if (!edit.base().containsKey(name)
                    && !edit.add().containsKey(name)
                    && !target.keyNames().contains(name)) {
                throw invalid(
                        "'base' lacks " + target.describe(name) + ".",
                        "Give the value that the client saw, or \"force\": true to overwrite any.");
            }
        }
    }

    private boolean isSame(String column, @Nullable String one, String other) {
        return one != null
                && target.writer().canonical(column, one).equals(target.writer().canonical(column, other));
    }

    private Column column(String name) {
        return Objects.requireNonNull(target.visible().get(name));
    }

    private static int count(Map<String, ?> members, String name) {
        return members.containsKey(name) ? 1 : 0;
    }
}
