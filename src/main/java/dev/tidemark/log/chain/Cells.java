package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a row's entry says about each column: its new and old value, its old text, and whether it changed. These are
 * hashed and erased as one, since each of them, or the mere number of hashes, would give away something about the others.
 */
final class Cells {
    private static final String BEFORE_TEXT = "beforeText";

    final @Nullable JsonRow after;
    final @Nullable JsonRow before;

    /** Has the columns as its members. */
    final JsonRow columns;

    private final boolean listsChanges;
    private final boolean[] changed;
    private final byte[][] texts;

    /** The end of {@code changed} that names secret columns, which are in no image: quoted names with commas between. */
    private byte @Nullable [] changedSecrets;

    private Cells(StoredEntry entry, @Nullable JsonRow after, @Nullable JsonRow before, JsonRow columns) {
        this.after = after;
        this.before = before;
        this.columns = columns;
        listsChanges = entry.changed != null;
        changed = new boolean[columns.size()];
        texts = new byte[entry.detail == null ? 0 : columns.size()][];
    }

    /**
     * Null for an entry without columns, and for one that the sealer cannot have written. Tampering must not stop the
     * chain, so the hasher takes such bytes as they are.
     *
     * @param shapeColumns stands in for the images of an update that has none
     */
    static @Nullable Cells of(StoredEntry entry, @Nullable JsonRow shapeColumns) {
        try {
            var after = entry.after == null ? null : JsonRow.of(entry.after);
            var before = entry.before == null ? null : JsonRow.of(entry.before);
            var columns = after != null ? after : before != null ? before : shapeColumns;
            if (columns == null || (before != null && !before.hasSameNames(columns))) {
                return null;
            }
            var cells = new Cells(entry, after, before, columns);
            return (entry.changed == null || cells.readChanged(entry.changed))
                            && (entry.detail == null || cells.readTexts(entry.detail))
                    ? cells
                    : null;
        } catch (ApiException notAnObject) {
            return null;
        }
    }

    /** Which parts the entry has. Never 0. */
    byte form() {
        return (byte) (1
                + (after == null ? 0 : 2)
                + (before == null ? 0 : 4)
                + (listsChanges ? 8 : 0)
                + (changedSecrets == null ? 0 : 16));
    }

    byte @Nullable [] changedSecrets() {
        return changedSecrets;
    }

    boolean hasImages() {
        return after != null || before != null;
    }

    /** Whether the column is as an erasure leaves it. */
    boolean isBlank(int column) {
        return (after == null || after.isNull(column))
                && (before == null || before.isNull(column))
                && !changed[column]
                && text(column) == null;
    }

    /** No JSON holds a zero byte, so that can part the values. */
    void feed(int column, MessageDigest digest) {
        digest.update((byte) (changed[column] ? 1 : 0));
        if (after != null) {
            feedValue(after, column, digest);
        }
        digest.update((byte) 0);
        if (before != null && (after == null || !before.sameValue(column, after, column))) {
            feedValue(before, column, digest);
        }
        digest.update((byte) 0);
        byte[] text = text(column);
        if (text != null) {
            digest.update(text);
        }
    }

    /** Whether this is an update that changed only such columns. */
    boolean changesOnly(Set<String> names) {
        for (int column = 0; column < changed.length; column++) {
            if (changed[column] && !names.contains(columns.name(column))) {
                return false;
            }
        }
        return listsChanges && changedSecrets == null;
    }

    static byte @Nullable [] imageWithout(@Nullable JsonRow image, Set<String> erased) {
        if (image == null) {
            return null;
        }
        var out = new JsonBuffer().append('{');
        for (int column = 0; column < image.size(); column++) {
            image.writeName(column, column == 0 ? out : out.append(','));
            if (erased.contains(image.name(column))) {
                out.append(':').appendNull();
            } else {
                image.writeValue(column, out.append(':'));
            }
        }
        return out.append('}').toByteArray();
    }

    byte @Nullable [] changedWithout(Set<String> erased) {
        var out = new JsonBuffer().append('[');
        for (int column = 0; column < changed.length; column++) {
            if (changed[column] && !erased.contains(columns.name(column))) {
                columns.writeName(column, out.size() == 1 ? out : out.append(','));
            }
        }
        if (changedSecrets != null) {
            (out.size() == 1 ? out : out.append(',')).append(changedSecrets);
        }
        return listsChanges ? out.append(']').toByteArray() : null;
    }

    byte @Nullable [] detailWithout(Set<String> erased) {
        var out = new JsonBuffer();
        for (int column = 0; column < texts.length; column++) {
            byte[] text = text(column);
            if (text != null && !erased.contains(columns.name(column))) {
                columns.writeName(column, out.appendAscii(out.size() == 0 ? "{\"" + BEFORE_TEXT + "\":{" : ","));
                out.append(':').append(text);
            }
        }
        return out.size() == 0 ? null : out.appendAscii("}}").toByteArray();
    }

    private byte @Nullable [] text(int column) {
        return column < texts.length ? texts[column] : null;
    }

    /** Takes only a compact list of some of the columns, in their order, and then of names that are not columns. */
    private boolean readChanged(byte[] list) {
        int at = 1;
        for (int column = 0; column < changed.length && at < list.length; column++) {
            int end = at == 1
                    ? columns.endOfName(column, list, at)
                    : list[at] == ',' ? columns.endOfName(column, list, at + 1) : -1;
            changed[column] = end >= 0;
            at = Math.max(at, end);
        }
        int last = list.length - 1;
        if (at > last || list[0] != '[' || list[last] != ']') {
            return false;
        }
        if (at < last) {
            changedSecrets = Arrays.copyOfRange(list, at == 1 ? at : at + 1, last);
            return (at == 1 || list[at] == ',') && namesNoColumn(changedSecrets);
        }
        return true;
    }

    private boolean namesNoColumn(byte[] names) {
        try {
            var parsed = StoredJson.read("[" + new String(names, StandardCharsets.UTF_8) + "]", String[].class);
            return parsed.length > 0
                    && Arrays.stream(parsed).allMatch(name -> name != null && columns.indexOf(name) < 0);
        } catch (UncheckedIOException malformed) {
            return false;
        }
    }

    private boolean readTexts(byte[] detail) {
        var parts = JsonRow.of(detail);
        if (parts.size() != 1) {
            return false;
        }
        var kept = JsonRow.of(detail, parts.valueFrom(0), parts.valueTo(0));
        for (int member = 0; member < kept.size(); member++) {
            int column = columns.indexOf(kept.name(member));
            if (column >= 0) {
                texts[column] = Arrays.copyOfRange(detail, kept.valueFrom(member), kept.valueTo(member));
            }
        }
        return Arrays.equals(detail, detailWithout(Set.of()));
    }

    private static void feedValue(JsonRow image, int column, MessageDigest digest) {
        digest.update(image.bytes(), image.valueFrom(column), image.valueTo(column) - image.valueFrom(column));
    }
}
