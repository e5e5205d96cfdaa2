package dev.tidemark.audit.erase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What to erase: from the history of some rows and of the rows that refer to them, one person's name as actor, or both. */
public record ErasureRequest(
        @Schema(description = "May be left out if `actor` is given") @Nullable
        TableName table,

        @Schema(type = SchemaType.OBJECT, implementation = Object.class, description = "Any key that the row has had")
        @Nullable
        JsonNode key,

        @Schema(
                type = SchemaType.ARRAY,
                implementation = Object.class,
                description = "In place of `key`: up to 1,000 keys")
        @Nullable
        List<JsonNode> keys,

        @Schema(description = "In place of `key`: every row, as for a column that should never have been logged")
        @Nullable
        Boolean allRows,

        @Schema(description = "`key` is what the row had before this version, whose schema change rewrote key values")
        @Nullable
        Long keyBeforeVersion,

        @Schema(description = "Present or former column names. A key column implies `eraseKey`.") @Nullable
        List<String> columns,

        @Schema(description = "Every column outside the key, dropped ones included") @Nullable
        Boolean allColumns,

        @Schema(description = "The key too. The row must have been deleted.") @Nullable
        Boolean eraseKey,

        @Schema(description = "The actor of the row's entries") @Nullable
        Boolean eraseActor,

        @Schema(description = "The context of the row's entries, and of those of `actor`") @Nullable
        Boolean eraseContext,

        @Schema(
                description =
                        "By table, the columns to erase from the rows that refer to these by foreign keys, or once did."
                                + " `$all`, `$key`, `$actor` and `$context` may stand among them.")
        @Nullable
        Map<String, List<String>> related,

        @Schema(description = "Erases this actor from the entries of every table") @Nullable
        String actor) {
    private static final int MAX_KEYS = 1000;
    private static final String EXAMPLE =
            "Send {\"table\": \"customers\", \"key\": {\"id\": 7}, \"columns\": [\"email\"]}, or {\"actor\": \"user-17\"}.";

    public ErasureRequest {
        key = key == null || key.isNull() ? null : key;
        if (actor != null && (actor.isEmpty() || actor.indexOf(0) >= 0)) {
            throw invalid("actor is empty or holds a zero character, as no entry's does.");
        }
        boolean ofRows =
                Stream.of(table, key, keys, keyBeforeVersion, columns, related).anyMatch(Objects::nonNull)
                        || Stream.of(allRows, allColumns, eraseKey, eraseActor).anyMatch(Boolean.TRUE::equals);
        if ((ofRows || actor == null)
                && (table == null || (key == null && keys == null && !Boolean.TRUE.equals(allRows)))) {
            throw invalid("An erasure needs a table and a key, or only an actor.");
        }
        if (Boolean.TRUE.equals(allRows)
                && Stream.of(key, keys, keyBeforeVersion, related).anyMatch(Objects::nonNull)) {
            throw invalid("allRows takes no keys and no related tables.");
        }
        if (key != null && keys != null) {
            throw invalid("Give key or keys, not both.");
        }
        if (keys != null && (keys.isEmpty() || keys.size() > MAX_KEYS)) {
            throw invalid("keys has " + keys.size() + " keys, and takes 1 to " + MAX_KEYS + ".");
        }
        if (keys != null && keys.stream().anyMatch(each -> each == null || !each.isObject())) {
            throw invalid("Each of keys must be an object, such as {\"id\": 7}.");
        }
        if (keyBeforeVersion != null && keyBeforeVersion < 1) {
            throw invalid("keyBeforeVersion was " + keyBeforeVersion + ", and versions start at 1.");
        }
        if (columns != null && columns.stream().anyMatch(Objects::isNull)) {
            throw invalid("columns holds null.");
        }
        var lists = related == null ? List.<List<String>>of() : related.values();
        if (lists.stream().anyMatch(names -> names == null || names.stream().anyMatch(Objects::isNull))) {
            throw invalid("related holds null.");
        }
        if (ofRows
                && (columns == null || columns.isEmpty())
                && lists.stream().allMatch(List::isEmpty)
                && Stream.of(allColumns, eraseKey, eraseActor, eraseContext).noneMatch(Boolean.TRUE::equals)) {
            throw invalid("The request names nothing to erase from the rows.");
        }
    }

    List<JsonNode> allKeys() {
        return keys != null ? keys : Stream.ofNullable(key).toList();
    }

    long keyBefore() {
        return Objects.requireNonNullElse(keyBeforeVersion, Long.MAX_VALUE);
    }

    /** What to erase from the named rows, spelled as in {@code related}. */
    List<String> namesInRows() {
        var names = new ArrayList<>(Objects.requireNonNullElse(columns, List.of()));
        addIf(allColumns, Selection.ALL, names);
        addIf(eraseKey, Redactor.KEY, names);
        addIf(eraseActor, Redactor.ACTOR, names);
        addIf(eraseContext, Redactor.CONTEXT, names);
        return names;
    }

    Set<String> namesOfActor() {
        return Boolean.TRUE.equals(eraseContext) ? Set.of(Redactor.ACTOR, Redactor.CONTEXT) : Set.of(Redactor.ACTOR);
    }

    public static ApiException invalid(String what) {
        return new ApiException(ErrorCode.INVALID_REQUEST, what, EXAMPLE);
    }

    private static void addIf(@Nullable Boolean asked, String name, List<String> names) {
        if (Boolean.TRUE.equals(asked)) {
            names.add(name);
        }
    }
}
