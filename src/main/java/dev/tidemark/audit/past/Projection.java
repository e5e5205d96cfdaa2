package dev.tidemark.audit.past;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Respells rows that were stored in one shape with the columns of another. Columns are matched by id. */
public final class Projection {
    private static final int ADDED_SINCE = -1;

    private final Shape from;
    private final Shape to;
    private final int[] members;

    private Projection(Shape from, Shape to, int[] members) {
        this.from = from;
        this.to = to;
        this.members = members;
    }

    /** Empty if a column's values are lacking. The caller vouches that no reset lies between the two shapes. */
    public static Optional<Projection> of(Shape from, Shape to) {
        var columns = to.capturedColumns();
        int[] members = new int[columns.size()];
        for (int i = 0; i < members.length; i++) {
            var column = columns.get(i);
            var source = from.columnById(column.id());
            if (source.isEmpty() && from.id() < to.id()) {
                // A new column that gave existing rows a value would have caused a reset.
                members[i] = ADDED_SINCE;
            } else if (source.isPresent()
                    && source.get().captured()
                    && source.get().form().equals(column.form())) {
                members[i] = from.capturedColumns().indexOf(source.get());
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Projection(from, to, members));
    }

    public byte[] row(byte[] stored) {
        if (from.id() == to.id()) {
            return stored;
        }
        var row = JsonRow.of(stored);
        var out = new JsonBuffer(stored.length + 16).append('{');
        for (int i = 0; i < members.length; i++) {
            (i == 0 ? out : out.append(','))
                    .appendString(to.capturedColumns().get(i).name())
                    .append(':');
            if (members[i] == ADDED_SINCE) {
                out.appendNull();
            } else {
                row.writeValue(members[i], out);
            }
        }
        return out.append('}').toByteArray();
    }

    /** A key under the target's column names. */
    public byte[] key(byte[] stored) {
        if (from.id() == to.id()) {
            return stored;
        }
        var key = JsonRow.of(stored);
        var out = new JsonBuffer(stored.length + 16).append('{');
        for (int i = 0; i < key.size(); i++) {
            (i == 0 ? out : out.append(','))
                    .appendString(to.keyColumns().get(i).name())
                    .append(':');
            key.writeValue(i, out);
        }
        return out.append('}').toByteArray();
    }

    /** The target's names for those of its columns that an entry lists as erased. */
    public List<String> erasedColumns(byte @Nullable [] erased) {
        if (erased == null) {
            return List.of();
        }
        var names = List.of(StoredJson.read(new String(erased, UTF_8), String[].class));
        return to.capturedColumns().stream()
                .filter(column -> from.columnById(column.id())
                        .filter(was -> names.contains(was.name()))
                        .isPresent())
                .map(Column::name)
                .toList();
    }
}
