package dev.tidemark.push.write;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.step.Amounts;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.Target;
import dev.tidemark.push.step.WriteRule;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides, column by column, whether an edit would overwrite something that its author has not seen. */
public final class Merge {
    /**
     * A value that the sender's own transaction left.
     *
     * @param sent what the sender wrote, or null if a default or a trigger did
     */
    private record Own(@Nullable String sent, String stored) {}

    private record Applied(Edit edit, PushedRow row) {}

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final Comparator<JsonNode> NUMBERS_BY_VALUE = (one, other) -> one.isNumber() && other.isNumber()
            ? one.decimalValue().compareTo(other.decimalValue())
            : one.equals(other) ? 0 : 1;
    /** Kinds of type that store a value just as its canonical JSON says. */
    private static final Set<String> EXACT_KINDS = Set.of("bool", "int4", "int8", "uuid", "bytea", "json");

    private final Map<UUID, Map<String, Own>> ownValues = new HashMap<>();
    /** Read only once a row is locked. The commits before that lock have then succeeded. */
    private final List<Applied> unread = new ArrayList<>();

    /** Later transactions of this push were written before the client could learn what this one's triggers did. */
    public void noteOwn(Edit edit, PushedRow row) {
        unread.add(new Applied(edit, row));
    }

    /** For a transaction whose commit failed. */
    public void takeBackLast(int notes) {
        unread.subList(unread.size() - notes, unread.size()).clear();
    }

    private void read(Edit edit, PushedRow applied) {
        if (applied.row() == null) {
            return;
        }
        var row = JsonRow.of(applied.row().getBytes(StandardCharsets.UTF_8));
        var own = ownValues.computeIfAbsent(
                edit.target().rowId(applied.key().getBytes(StandardCharsets.UTF_8)), id -> new HashMap<>());
        for (int i = 0; i < row.size(); i++) {
            String name = row.name(i);
            // A sum holds other users' changes too, which the sender has not seen.
            if (edit.add().containsKey(name)) {
                own.remove(name);
            } else if (applied.changed().contains(name)) {
                own.put(name, new Own(edit.values().get(name), row.raw(i)));
            }
        }
    }

    /** The columns of the locked row that the edit must not overwrite. */
    List<String> conflicts(Edit edit, WriteRule grant, LiveRow locked) throws SQLException {
        unread.forEach(applied -> read(applied.edit(), applied.row()));
        unread.clear();
        var target = edit.target();
        var conflicts = new ArrayList<String>();
        var row = JsonRow.of(locked.row());
        var own = ownValues.getOrDefault(target.rowId(locked.key()), Map.of());
        for (String name :
                edit.op() == WriteOp.DELETE ? grant.visible() : edit.values().keySet()) {
            var column = Objects.requireNonNull(target.visible().get(name));
            if (column.generated()
                    || edit.key().containsKey(name)
                    || edit.unseen().contains(name)) {
                continue;
            }
            String now = Objects.requireNonNull(row.raw(name));
            // Many JSON libraries leave nulls out.
            String base = edit.base().getOrDefault(name, "null");
            // Two devices that each count 10 down to 9 have not made the same change.
            String wanted = Amounts.isNumber(column) ? null : edit.values().get(name);
            if (!isOwn(own.get(name), now, base)
                    && !same(target, column, now, base)
                    && !(wanted != null && same(target, column, now, wanted))) {
                conflicts.add(name);
            }
        }
        return conflicts;
    }

    /** Whether the edit asks for anything that the row does not hold already. */
    static boolean wouldChange(Edit edit, LiveRow stored) throws SQLException {
        var row = JsonRow.of(stored.row());
        for (var value : edit.values().entrySet()) {
            var column = Objects.requireNonNull(edit.target().visible().get(value.getKey()));
            if (!same(edit.target(), column, Objects.requireNonNull(row.raw(column.name())), value.getValue())) {
                return true;
            }
        }
        return edit.op() == WriteOp.DELETE || edit.add().values().stream().anyMatch(amount -> amount.signum() != 0);
    }

    private static boolean isOwn(@Nullable Own own, String now, String base) {
        return own != null
                && own.stored().equals(now)
                && (own.sent() == null || own.sent().equals(base));
    }

    /** Whether storing {@code given} would give {@code stored}, as 5 gives "5.00" in a numeric(10,2). */
    private static boolean same(Target target, Column column, String stored, String given) throws SQLException {
        if (stored.equals(given)) {
            return true;
        }
        String canonical;
        try {
            canonical = target.writer().canonical(column.name(), given);
        } catch (ApiException ofAnEarlierType) {
            return false;
        }
        if (sameJson(stored, canonical)) {
            return true;
        }
        boolean exact = EXACT_KINDS.contains(column.form().path("kind").asText())
                || column.type().equals("text")
                || column.type().startsWith("character varying");
        return !exact
                && !canonical.equals("null")
                && sameJson(stored, target.writer().asStored(column, given));
    }

    /** A client that parses and prints a document may reorder its members and respell 1.0 as 1. */
    private static boolean sameJson(String one, String other) {
        try {
            return one.equals(other)
                    || (!one.startsWith("\"") && JSON.readTree(one).equals(NUMBERS_BY_VALUE, JSON.readTree(other)));
        } catch (JsonProcessingException | NumberFormatException beyondTheParsersLimits) {
            return false;
        }
    }
}
