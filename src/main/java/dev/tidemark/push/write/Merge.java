package dev.tidemark.push.write;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushedRow;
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

    private record Applied(Target target, Mutation mutation, PushedRow row) {}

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
    public void noteOwn(Target target, Mutation mutation, PushedRow row) {
        unread.add(new Applied(target, mutation, row));
    }

    /** For a transaction whose commit failed. */
    public void takeBackLast(int notes) {
        unread.subList(unread.size() - notes, unread.size()).clear();
    }

    private void read(Target target, Mutation mutation, PushedRow applied) {
        if (applied.row() == null) {
            return;
        }
        var row = JsonRow.of(applied.row().getBytes(StandardCharsets.UTF_8));
        var own = ownValues.computeIfAbsent(
                target.rowId(applied.key().getBytes(StandardCharsets.UTF_8)), id -> new HashMap<>());
        for (int i = 0; i < row.size(); i++) {
            String name = row.name(i);
            if (applied.changed().contains(name)) {
                own.put(name, new Own(mutation.givenValues().get(name), row.raw(i)));
            }
        }
    }

    /** The columns of the locked row that the edit must not overwrite. */
    List<String> conflicts(Edit edit, LiveRow locked) throws SQLException {
        unread.forEach(applied -> read(applied.target(), applied.mutation(), applied.row()));
        unread.clear();
        var mutation = edit.mutation();
        var conflicts = new ArrayList<String>();
        var row = JsonRow.of(locked.row());
        var own = ownValues.getOrDefault(edit.target().rowId(locked.key()), Map.of());
        var atStake = mutation.op() == WriteOp.DELETE
                ? edit.target().visible().keySet()
                : mutation.givenValues().keySet();
        for (String name : atStake) {
            var column = edit.column(name);
            if (column.generated() || mutation.givenKey().containsKey(name)) {
                continue;
            }
            String now = Objects.requireNonNull(row.raw(name));
            // A client that names no value has not seen one: the column may be newer than its copy.
            String base = mutation.givenBase().getOrDefault(name, "null");
            String wanted = mutation.givenValues().get(name);
            if (!isOwn(own.get(name), now, base)
                    && !same(edit.target(), column, now, base)
                    && !(wanted != null && same(edit.target(), column, now, wanted))) {
                conflicts.add(name);
            }
        }
        return conflicts;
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
