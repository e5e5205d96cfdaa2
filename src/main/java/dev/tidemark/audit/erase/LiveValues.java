package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.TypedKeys;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the application's tables still hold of the values that an erasure takes from the log. */
final class LiveValues {
    private static final int MAX_LISTED = 100;

    private final LiveRows liveRows;
    private final Map<List<Object>, Erasure.LiveValue> rows = new LinkedHashMap<>();
    private boolean unreadable;

    /** Refuses to erase the key of a row that still exists. Blocks. */
    LiveValues(LiveRows liveRows, List<ErasureTarget> targets) {
        this.liveRows = liveRows;
        for (var target : targets) {
            var keys = target.rows().openKeys();
            var table = target.rows().table();
            if ((target.allRows() ? !table.isLive() : keys.isEmpty())
                    || target.selection().isEmpty()) {
                continue;
            }
            var shape = table.shape();
            if (target.selection().includesKey()) {
                requireDeleted(shape, keys);
            } else if (shape.keyColumns().isEmpty()) {
                unreadable = true;
            } else {
                look(shape, target.allRows() ? null : keys, target.selection().namesIn(shape));
            }
        }
    }

    @Nullable
    Boolean any() {
        return (rows.isEmpty() && unreadable) ? null : Boolean.valueOf(!rows.isEmpty());
    }

    List<Erasure.LiveValue> listed() {
        return List.copyOf(rows.values());
    }

    /** Entries without a key belong to no row, so a living row's past would silently look unchanged. */
    private void requireDeleted(Shape shape, List<byte[]> keys) {
        if (TypedKeys.findAny(liveRows, new RowQuery(shape, List.of(), RowFilter.ALL), keys)
                .isPresent()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The row is still in " + shape.name() + ", so its key cannot be erased.",
                    "Delete the row first, or erase only columns outside the key.");
        }
    }

    /** Null stands for the keys of all rows. */
    private void look(Shape shape, @Nullable List<byte[]> keys, Set<String> names) {
        try {
            var existing = keys == null ? null : keysWhere(shape, RowFilter.ALL, keys);
            for (var column : shape.columns()) {
                if (names.contains(column.name()) && (existing == null || !existing.isEmpty())) {
                    // "is not null" would pass over a composite value that has one null field.
                    String hasValue =
                            "num_nonnulls(" + RowFilter.ALIAS + "." + Identifier.quote(column.name()) + ") = 1";
                    keysWhere(shape, new RowFilter(hasValue, List.of()), existing)
                            .forEach(key -> add(shape, key, column));
                }
            }
        } catch (ApiException failure) {
            // An erasure must work also where the service may not read the table, or an old key no longer fits its
            // type.
            unreadable = true;
        }
    }

    private List<byte[]> keysWhere(Shape shape, RowFilter filter, @Nullable List<byte[]> keys) {
        var query = new RowQuery(shape, List.of(), filter);
        var found = keys == null
                ? liveRows.after(query, null, MAX_LISTED, Long.MAX_VALUE)
                : liveRows.withKeys(query, keys, Long.MAX_VALUE);
        return found.rows().stream().map(LiveRow::key).toList();
    }

    private void add(Shape shape, byte[] key, Column column) {
        var found = new Erasure.LiveValue(shape.name(), new String(key, StandardCharsets.UTF_8), new ArrayList<>());
        var row = rows.computeIfAbsent(
                List.of(found.table(), found.key()), unused -> rows.size() < MAX_LISTED ? found : null);
        if (row != null && !row.columns().contains(column.name())) {
            row.columns().add(column.name());
        }
    }
}
