package dev.tidemark.log.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Cast;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row of one shape into the same row in an earlier or later shape of its table, had nobody written to it in
 * between. It holds across ddl entries and resets of columns, and knows nothing of a reset of the whole table.
 * Immutable. Build one for each pair of shapes, not for each row.
 */
public final class Projection {
    /**
     * Where one column of the target gets its value.
     *
     * @param name the bytes of {@code "name":}
     * @param member its place in a stored row, or {@link #ADDED}
     * @param filled the value of an added column
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Origin(Column column, byte[] name, int member, List<Cast> casts, byte[] filled) {}

    private static final int ADDED = -1;
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final Shape from;
    private final Shape to;
    private final Map<Integer, Origin> origins = new LinkedHashMap<>();
    private final List<Column> unknown = new ArrayList<>();

    private Projection(Shape from, Shape to, Set<Integer> doubted) {
        this.from = from;
        this.to = to;
        var members = new LinkedHashMap<Integer, Integer>();
        from.capturedColumns().forEach(column -> members.put(column.id(), members.size()));
        for (Column column : to.capturedColumns()) {
            originOf(column, members.get(column.id()))
                    .filter(origin -> !doubted.contains(column.id()))
                    .ifPresentOrElse(origin -> origins.put(column.id(), origin), () -> unknown.add(column));
        }
    }

    public static Projection of(Shape from, Shape to) {
        return new Projection(from, to, Set.of());
    }

    /** The same, but with these columns {@link #unknown} too. */
    public Projection doubting(Set<Integer> columnIds) {
        return columnIds.isEmpty() ? this : new Projection(from, to, columnIds);
    }

    /** The target's columns whose values a stored row does not tell: they were dropped, excluded or rewritten. */
    public List<Column> unknown() {
        return Collections.unmodifiableList(unknown);
    }

    /** The target's columns that are newer than the source, with the JSON that existing rows got, which may be null. */
    public Map<Column, String> added() {
        var added = new LinkedHashMap<Column, String>();
        origins.values().stream()
                .filter(origin -> origin.member() == ADDED)
                .forEach(origin -> added.put(origin.column(), new String(origin.filled(), UTF_8)));
        return added;
    }

    /** The target's columns that have another name in the source, with that name. */
    public Map<Column, String> renamed() {
        var renamed = new LinkedHashMap<Column, String>();
        to.capturedColumns()
                .forEach(column -> from.columnById(column.id())
                        .filter(was -> was.captured() && !was.name().equals(column.name()))
                        .ifPresent(was -> renamed.put(column, was.name())));
        return renamed;
    }

    /** The source's columns that the target's rows lack. */
    public List<Column> dropped() {
        return from.capturedColumns().stream()
                .filter(was -> to.columnById(was.id()).filter(Column::captured).isEmpty())
                .toList();
    }

    /** The target's columns whose values a cast spells otherwise, such as {@code "5"} for {@code 5}. */
    public List<Column> respelled() {
        return origins.values().stream()
                .filter(origin -> !origin.casts().isEmpty())
                .map(Origin::column)
                .toList();
    }

    /** A whole stored row in the target's columns. The {@link #unknown} ones are left out. */
    public byte[] row(byte[] stored) {
        if (from.id() == to.id() && unknown.isEmpty()) {
            return stored;
        }
        var row = JsonRow.of(stored);
        var out = new JsonBuffer(stored.length + 16 * origins.size()).append('{');
        for (Origin origin : origins.values()) {
            write(origin, row, origin.member(), out);
        }
        return out.append('}').toByteArray();
    }

    /** The same for any part of a stored row, such as its key. The columns that it lacks are left out. */
    public JsonRow part(JsonRow stored) {
        var out = new JsonBuffer().append('{');
        for (Origin origin : origins.values()) {
            boolean added = origin.member() == ADDED;
            int member = added
                    ? ADDED
                    : stored.indexOf(from.capturedColumns().get(origin.member()).name());
            if (added || member >= 0) {
                write(origin, stored, member, out);
            }
        }
        return JsonRow.of(out.append('}').toByteArray());
    }

    /** A stored key in the target's names and types. Both shapes must have the same key. */
    public byte[] key(byte[] stored) {
        if (from.id() == to.id()) {
            return stored;
        }
        var key = JsonRow.of(stored);
        var out = new JsonBuffer(stored.length + 16).append('{');
        for (int member = 0; member < key.size(); member++) {
            Column column = to.keyColumns().get(member);
            Origin origin = origins.get(column.id());
            write(origin == null ? origin(column, member, List.of(), NULL) : origin, key, member, out);
        }
        return out.append('}').toByteArray();
    }

    /** The target's names for those of these columns that it has, in table order. */
    public List<String> names(List<Integer> columnIds) {
        return columnIds.isEmpty()
                ? List.of()
                : to.capturedColumns().stream()
                        .filter(column -> columnIds.contains(column.id()))
                        .map(Column::name)
                        .toList();
    }

    private static void write(Origin origin, JsonRow source, int member, JsonBuffer out) {
        (out.size() > 1 ? out.append(',') : out).append(origin.name());
        if (member == ADDED) {
            out.append(origin.filled());
        } else if (origin.casts().isEmpty()) {
            source.writeValue(member, out);
        } else {
            out.append(cast(source.raw(member), origin.casts()));
        }
    }

    private Optional<Origin> originOf(Column column, @Nullable Integer member) {
        var history = column.history();
        if (member != null) {
            return castsBetween(from.capturedColumns().get(member), column)
                    .map(casts -> origin(column, member, casts, NULL));
        }
        boolean added = from.id() < to.id() && from.columnById(column.id()).isEmpty();
        if (!added || history.rewrites() > 0) {
            return Optional.empty();
        }
        byte[] filled = cast(Objects.requireNonNullElse(history.filled(), "null"), history.casts());
        return Optional.of(origin(column, ADDED, List.of(), filled));
    }

    /** Empty if the values of one do not give those of the other. */
    private static Optional<List<Cast>> castsBetween(Column source, Column target) {
        var done = source.history().casts();
        var wanted = target.history().casts();
        // Format 1 recorded no casts or rewrites, so there another form is the only sign of one.
        if (source.history().rewrites() != target.history().rewrites()
                || (done.size() == wanted.size() && !source.form().equals(target.form()))) {
            return Optional.empty();
        }
        var casts = new ArrayList<Cast>();
        for (int i = done.size(); i < wanted.size(); i++) {
            casts.add(wanted.get(i));
        }
        for (int i = done.size() - 1; i >= wanted.size(); i--) {
            casts.add(done.get(i).reversed());
        }
        casts.removeIf(cast -> cast.kind() == Cast.Kind.SAME);
        return Optional.of(casts);
    }

    private static Origin origin(Column column, int member, List<Cast> casts, byte[] filled) {
        byte[] name = new JsonBuffer().appendString(column.name()).append(':').toByteArray();
        return new Origin(column, name, member, casts, filled);
    }

    private static byte[] cast(String json, List<Cast> casts) {
        String value = json;
        for (Cast cast : casts) {
            value = cast.apply(value);
        }
        return value.getBytes(UTF_8);
    }
}
