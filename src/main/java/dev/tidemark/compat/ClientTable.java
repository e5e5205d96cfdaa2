package dev.tidemark.compat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** A collection's table, bound to a caller, for a client library that names each row by one string. */
record ClientTable(TableRule rule) {
    private static final long MAX_BYTES = 32 << 20;

    ClientTable {
        requireSingleKey(rule);
    }

    static void requireSingleKey(TableRule rule) {
        if (rule.table().shape().keyColumns().size() != 1) {
            throw new ApiException(
                    ErrorCode.KEY_REQUIRED,
                    rule.table().name() + " has a key of several columns, and this client needs a single id.",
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
        return rule.table().name();
    }

    Column keyColumn() {
        return rule.table().shape().keyColumns().get(0);
    }

    /** Refuses an id that the database would respell, since the row would come back as a second one. */
    Map<String, String> key(String id) {
        try {
            if (unquoted(rule.table().shape().typeOf(keyColumn()).canonicalJson(quoted(id)))
                    .equals(id)) {
                return Map.of(keyColumn().name(), quoted(id));
            }
        } catch (ApiException ofAnotherType) {
            throw misfit();
        }
        throw misfit();
    }

    /** Those of these rows that exist and that the caller may see, by id. */
    Map<String, byte[]> read(LiveRows live, Collection<String> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        var keys = ids.stream()
                .map(id -> ("{" + quoted(keyColumn().name()) + ":"
                                + key(id).get(keyColumn().name()) + "}")
                        .getBytes(StandardCharsets.UTF_8))
                .toList();
        var where = rule.where().sql(RowFilter.ALIAS);
        var query = new RowQuery(rule.table().shape(), rule.columns(), new RowFilter(where.text(), where.params()));
        var found = live.withKeys(query, keys, MAX_BYTES);
        if (found.more()) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The pushed rows of " + name() + " hold more than " + (MAX_BYTES >> 20) + " MB.",
                    "Push fewer at once.");
        }
        return found.rows().stream()
                .collect(Collectors.toMap(row -> idOf(row.key()), LiveRow::row, (one, same) -> one));
    }

    Mutation insert(String id, Map<String, String> values) {
        return new Mutation(name(), WriteOp.INSERT, key(id), values, null, false, false);
    }

    Mutation update(String id, Map<String, String> values, Map<String, String> base) {
        return new Mutation(name(), WriteOp.UPDATE, key(id), values, base, false, false);
    }

    Mutation delete(String id, Map<String, String> base) {
        return new Mutation(name(), WriteOp.DELETE, key(id), null, base, false, false);
    }

    private ApiException misfit() {
        return new ApiException(
                ErrorCode.INVALID_REQUEST,
                "An id is not a value of " + name() + "." + keyColumn().name() + " as PostgreSQL spells it.",
                "Make ids of the type " + keyColumn().type() + ".");
    }
}
