package dev.tidemark.push.step;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.rules.WriteOp;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete, under its table's present column names. Values are JSON texts.
 *
 * @param mutation as it was sent
 * @param keyRefs key columns that a new row's key goes into, each with that row's ref
 * @param valueRefs the same for columns that are written
 * @param unseen columns that are newer than the device's copy of the row
 * @param sequenceKeys key columns that a sequence fills; may be empty if the edit inserts nothing and leaves the key alone
 */
public record Edit(
        int index,
        Target target,
        Mutation mutation,
        WriteOp op,
        Map<String, String> key,
        Map<String, String> values,
        Map<String, BigDecimal> add,
        Map<String, String> base,
        Map<String, String> keyRefs,
        Map<String, String> valueRefs,
        Set<String> unseen,
        Set<String> sequenceKeys)
        implements PushStep {

    @Override
    public Edit resolve(Function<String, NewRow> newRows) {
        String ref = op == WriteOp.INSERT ? null : mutation.ref();
        if (ref == null && keyRefs.isEmpty() && valueRefs.isEmpty()) {
            return this;
        }
        var wholeKey = new LinkedHashMap<>(ref == null ? key : keyOf(ref, newRows.apply(ref)));
        var allValues = new LinkedHashMap<>(values);
        keyRefs.forEach(
                (column, name) -> wholeKey.put(column, newRows.apply(name).valueFor(column, name)));
        valueRefs.forEach(
                (column, name) -> allValues.put(column, newRows.apply(name).valueFor(column, name)));
        return new Edit(
                index, target, mutation, op, wholeKey, allValues, add, base, keyRefs, valueRefs, unseen, sequenceKeys);
    }

    /** The row as an insert would write it: the key together with the values, which win, and the amounts. */
    public Map<String, String> row() {
        var row = new LinkedHashMap<>(key);
        row.putAll(values);
        add.forEach((column, amount) -> row.put(column, amount.toPlainString()));
        return row;
    }

    /** The key as sent; null for an insert that leaves it to a default. */
    public byte @Nullable [] sentKey() {
        var given = op == WriteOp.INSERT ? row() : key;
        return target.hasKey(given) ? target.canonical(target.shape().keyColumns(), given) : null;
    }

    /** Why that rule does not let this edit be made as that operation, whatever the row holds. Null if it does. */
    public @Nullable ApiException refusalBy(Grant grant, WriteOp as) {
        if (!grant.rule().allows(as)) {
            return forbidden(
                    "The collection allows no " + as + " on " + target.shape().name() + ".", "");
        }
        for (String name : written(as)) {
            if (!grant.mayWrite(name, as)) {
                return forbidden(
                        "The collection does not let users write " + target.describe(name) + ".", "Leave it out.");
            }
            boolean chosen = sequenceKeys.contains(name) && (as == WriteOp.INSERT || !keepsItsValue(name));
            if (chosen
                    && !grant.rule().listsAsWritable(target.shape().column(name).orElseThrow())) {
                return forbidden(
                        "A sequence fills " + target.describe(name) + ", so a device may not choose its value.",
                        "Leave it out, and name the new row with 'ref'.");
            }
        }
        return null;
    }

    Set<String> written(WriteOp as) {
        var names = new LinkedHashSet<>(values.keySet());
        names.addAll(add.keySet());
        names.addAll(valueRefs.keySet());
        if (as == WriteOp.INSERT) {
            names.addAll(key.keySet());
        }
        return names;
    }

    /** A client that sends whole rows names the key among an update's values too. */
    private boolean keepsItsValue(String column) {
        String now = key.get(column);
        String wanted = values.get(column);
        return now != null
                && wanted != null
                && target.writer().canonical(column, now).equals(target.writer().canonical(column, wanted));
    }

    private Map<String, String> keyOf(String ref, NewRow row) {
        return row.keyIn(target.shape())
                .orElseThrow(() -> new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "The ref \"" + ref + "\" names no row of "
                                + target.shape().name() + ".",
                        "Use the ref of an insert into that table."));
    }

    private static ApiException forbidden(String what, String remedy) {
        return new ApiException(ErrorCode.FORBIDDEN, what, remedy);
    }
}
