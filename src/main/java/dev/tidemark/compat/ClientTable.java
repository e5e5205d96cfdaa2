package dev.tidemark.compat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.MutationOp;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.sync.membership.Conditions;
import dev.tidemark.sync.view.SentColumns;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A collection's table, bound to a caller, for a client library that names each row by one string.
 *
 * @param shape with the names that devices give its columns
 */
record ClientTable(RuledTable ruled, Shape shape) {
    private static final long MAX_BYTES = 32 << 20;

    static ClientTable of(RuledTable ruled, Caller caller) {
        requireSingleKey(ruled);
        var bound = ruled.bind(caller);
        return new ClientTable(bound, bound.deviceShape());
    }

    static void requireSingleKey(RuledTable ruled) {
        if (ruled.table().shape().keyColumns().size() != 1) {
            throw new ApiException(
                    ErrorCode.KEY_REQUIRED,
                    ruled.table().name() + " has a key of several columns, and this client needs a single id.",
                    "Give it a key of one column, or leave it out of the collection.");
        }
    }

    /** The id of the row with this key object. */
    static String idOf(byte[] key) {
        return unquoted(JsonRow.of(key).raw(0));
    }

    static String quoted(String text) {
        return TextNode.valueOf(text).toString();
    }

    static String unquoted(String json) {
        return json.startsWith("\"") ? StoredJson.read(json, String.class) : json;
    }

    TableName name() {
        return ruled.table().name();
    }

    Column keyColumn() {
        return shape.keyColumns().get(0);
    }

    /** The columns that any of the caller's rules shows, under their device names. */
    List<Column> columns() {
        return ruled.columns().stream()
                .flatMap(column -> shape.columnById(column.id()).stream())
                .toList();
    }

    boolean mayInsert(Column column) {
        return !column.generated() && ruled.rules().stream().anyMatch(rule -> rule.mayWrite(column, WriteOp.INSERT));
    }

    /** Refuses an id that the database would respell, since the row would come back as a second one. */
    Map<String, String> key(String id) {
        try {
            if (unquoted(shape.typeOf(keyColumn()).canonicalJson(quoted(id))).equals(id)) {
                return Map.of(keyColumn().name(), quoted(id));
            }
        } catch (ApiException ofAnotherType) {
            throw misfit();
        }
        throw misfit();
    }

    /** Those of these rows that exist and that the caller may see, by id. */
    Map<String, byte[]> read(LiveRows live, Collection<String> ids) {
        var rows = new HashMap<String, byte[]>();
        for (var rule : ruled.rules()) {
            read(live, rule, ids.stream().filter(id -> !rows.containsKey(id)).toList(), rows);
        }
        return rows;
    }

    private void read(LiveRows live, TableRule rule, List<String> ids, Map<String, byte[]> rows) {
        if (ids.isEmpty()) {
            return;
        }
        var stored = ruled.table().shape();
        var keys = ids.stream()
                .map(id -> ("{" + quoted(stored.keyColumns().get(0).name()) + ":"
                                + key(id).get(keyColumn().name()) + "}")
                        .getBytes(StandardCharsets.UTF_8))
                .toList();
        var sent = new SentColumns(rule.columns(), ruled::nameOf);
        var found = live.withKeys(Conditions.query(stored, sent.columns(), rule.where()), keys, MAX_BYTES);
        if (found.more()) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The pushed rows of " + name() + " hold more than " + (MAX_BYTES >> 20) + " MB.",
                    "Push fewer at once.");
        }
        found.rows()
                .forEach(row -> rows.put(
                        idOf(row.key()), sent.of(row.row(), sent.columns().size())));
    }

    Mutation insert(String id, Map<String, String> values) {
        return Mutation.of(name(), MutationOp.INSERT, key(id), values, Map.of());
    }

    Mutation update(String id, Map<String, String> values, Map<String, String> base) {
        return Mutation.of(name(), MutationOp.UPDATE, key(id), values, base);
    }

    Mutation delete(String id, Map<String, String> base) {
        return Mutation.of(name(), MutationOp.DELETE, key(id), Map.of(), base);
    }

    private ApiException misfit() {
        return new ApiException(
                ErrorCode.INVALID_REQUEST,
                "An id is not a value of " + name() + "." + keyColumn().name() + " as PostgreSQL spells it.",
                "Make ids of the type " + keyColumn().type() + ".");
    }
}
