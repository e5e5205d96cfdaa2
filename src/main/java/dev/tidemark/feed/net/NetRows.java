package dev.tidemark.feed.net;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.value.json.JsonBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key's row at both ends of a range, as JSON in the columns of the end.
 *
 * @param erased what was erased from either
 * @param unknown the columns that either leaves out
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record NetRows(
        byte @Nullable [] key,
        byte @Nullable [] before,
        byte @Nullable [] after,
        byte @Nullable [] erased,
        List<String> unknown) {
    static final NetRows NONE = new NetRows(null, null, null, null, List.of());

    /** @param first null if the row did not exist at the start */
    static NetRows of(@Nullable Entry first, Entry last, RangeShapes shapes) {
        Entry oldest = first == null ? last : first;
        byte[] before = first == null ? null : first.before();
        byte[] after = last.after();
        byte[] key = last.key();
        byte[] erased = erased(oldest, last, shapes);
        if (shapes.leavesAlone(oldest, last)) {
            return new NetRows(key, before, after, erased, List.of());
        }
        Projection old = shapes.ofOldRow(oldest, last);
        Projection fresh = shapes.ofNewRow(last);
        var unknown = Stream.concat(
                        before == null ? Stream.empty() : old.unknown().stream(),
                        after == null ? Stream.empty() : fresh.unknown().stream())
                .map(Column::name)
                .distinct()
                .toList();
        return new NetRows(
                key == null ? null : fresh.key(key),
                before == null ? null : old.row(before),
                after == null ? null : fresh.row(after),
                erased,
                unknown);
    }

    static byte[] json(List<String> names) {
        var out = new JsonBuffer().append('[');
        names.forEach(name -> (out.size() > 1 ? out.append(',') : out).appendString(name));
        return out.append(']').toByteArray();
    }

    private static byte @Nullable [] erased(Entry first, Entry last, RangeShapes shapes) {
        if (first.erased() == null && last.erased() == null) {
            return null;
        }
        Shape end = shapes.endOf(last);
        var names = new ArrayList<String>();
        for (Entry entry : List.of(first, last)) {
            for (String name : entry.erasedNames()) {
                // $key, $actor and $context are no columns.
                entry.shape()
                        .column(name)
                        .ifPresentOrElse(
                                column -> end.columnById(column.id())
                                        .map(Column::name)
                                        .ifPresent(names::add),
                                () -> names.add(name));
            }
        }
        return names.isEmpty() ? null : json(names.stream().distinct().toList());
    }
}
