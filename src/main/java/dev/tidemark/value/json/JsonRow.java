package dev.tidemark.value.json;

import dev.tidemark.problem.ApiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The top-level members of a JSON object, found in place. Immutable as long as its array is left alone. */
public final class JsonRow {
    private static final int NAME_FROM = 0;
    private static final int NAME_TO = 1;
    private static final int VALUE_FROM = 2;
    private static final int VALUE_TO = 3;
    private static final int OFFSETS_PER_MEMBER = 4;

    private final byte[] json;
    private final int[] offsets;
    private final int size;
    private final boolean spaced;

    private JsonRow(byte[] json, int[] offsets, int size, boolean spaced) {
        this.json = json;
        this.offsets = offsets;
        this.size = size;
        this.spaced = spaced;
    }

    /** Views a stored row. Throws an {@link ApiException} if the bytes are not one JSON object. */
    public static JsonRow of(byte[] json) {
        return of(json, 0, json.length);
    }

    public static JsonRow of(byte[] json, int from, int to) {
        var scanner = new JsonScanner(json, from, to);
        int[] offsets = new int[12 * OFFSETS_PER_MEMBER];
        int used = 0;
        require(scanner.skip('{'));
        if (!scanner.skip('}')) {
            do {
                if (used == offsets.length) {
                    offsets = Arrays.copyOf(offsets, used * 2);
                }
                offsets[used + NAME_FROM] = scanner.nextToken();
                require(scanner.skipString());
                offsets[used + NAME_TO] = scanner.position();
                require(scanner.skip(':'));
                offsets[used + VALUE_FROM] = scanner.nextToken();
                require(scanner.skipValue());
                offsets[used + VALUE_TO] = scanner.position();
                used += OFFSETS_PER_MEMBER;
            } while (scanner.skip(','));
            require(scanner.skip('}'));
        }
        require(scanner.atEnd());
        return new JsonRow(json, offsets, used / OFFSETS_PER_MEMBER, scanner.sawWhitespace());
    }

    /** Views a caller's object. Refuses a repeated name, with which a check and a write could see different values. */
    public static JsonRow ofInput(String json) {
        JsonRow row = of(Bytes.of(json));
        var seen = new HashSet<String>();
        for (String name : row.names()) {
            if (!seen.add(name)) {
                throw ApiException.invalid("The object has \"" + name + "\" twice.", "Give each name once.");
            }
        }
        return row;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw ApiException.invalid("The value is not a JSON object.", "Send an object such as {\"id\": 7}.");
        }
    }

    /** The array that {@link #valueFrom} and {@link #valueTo} point into. */
    public byte[] bytes() {
        return json;
    }

    public int size() {
        return size;
    }

    public String name(int member) {
        return JsonText.decodeString(json, offset(member, NAME_FROM), offset(member, NAME_TO));
    }

    public List<String> names() {
        var names = new ArrayList<String>(size);
        for (int member = 0; member < size; member++) {
            names.add(name(member));
        }
        return names;
    }

    /** The first member of that name, or -1. */
    public int indexOf(String name) {
        for (int member = 0; member < size; member++) {
            if (hasName(member, name)) {
                return member;
            }
        }
        return -1;
    }

    public boolean hasName(int member, String name) {
        int from = offset(member, NAME_FROM) + 1;
        int length = offset(member, NAME_TO) - 1 - from;
        for (int i = 0; i < length; i++) {
            byte character = json[from + i];
            if (character < 0 || character == '\\') {
                return name(member).equals(name);
            }
            if (i == name.length() || character != name.charAt(i)) {
                return false;
            }
        }
        return length == name.length();
    }

    public int valueFrom(int member) {
        return offset(member, VALUE_FROM);
    }

    public int valueTo(int member) {
        return offset(member, VALUE_TO);
    }

    public boolean isNull(int member) {
        return json[valueFrom(member)] == 'n';
    }

    /** The member's value as compact JSON. */
    public String raw(int member) {
        if (!spaced) {
            return Bytes.string(json, valueFrom(member), valueTo(member));
        }
        var compact = new JsonBuffer();
        writeValue(member, compact);
        return compact.toString();
    }

    /** The named member's value as compact JSON, or null if there is no such member. */
    public @Nullable String raw(String name) {
        int member = indexOf(name);
        return member < 0 ? null : raw(member);
    }

    /** Whether two members' values are spelled alike, whitespace aside. */
    public boolean sameValue(int member, JsonRow other, int otherMember) {
        if (spaced || other.spaced) {
            return raw(member).equals(other.raw(otherMember));
        }
        return Arrays.equals(
                json,
                valueFrom(member),
                valueTo(member),
                other.json,
                other.valueFrom(otherMember),
                other.valueTo(otherMember));
    }

    /** Whether both spell the same names in the same order. */
    public boolean hasSameNames(JsonRow other) {
        for (int member = 0; member < size && size == other.size; member++) {
            if (endOfName(member, other.json, other.offset(member, NAME_FROM)) < 0) {
                return false;
            }
        }
        return size == other.size;
    }

    /** The position after the member's quoted name if the text has that at {@code from}, or else -1. */
    public int endOfName(int member, byte[] text, int from) {
        int nameFrom = offset(member, NAME_FROM);
        int nameTo = offset(member, NAME_TO);
        int to = from + nameTo - nameFrom;
        return to <= text.length && Arrays.equals(json, nameFrom, nameTo, text, from, to) ? to : -1;
    }

    /** Writes {@code "name"}. */
    public void writeName(int member, JsonBuffer out) {
        out.append(json, offset(member, NAME_FROM), offset(member, NAME_TO));
    }

    public void writeValue(int member, JsonBuffer out) {
        write(valueFrom(member), valueTo(member), out);
    }

    /** Writes {@code "name":value}, with no comma. */
    public void writeMember(int member, JsonBuffer out) {
        write(offset(member, NAME_FROM), valueTo(member), out);
    }

    /** Writes an object of the members whose names are kept, in this row's order. */
    public void writeProjection(Predicate<String> keep, JsonBuffer out) {
        int empty = out.append('{').size();
        for (int member = 0; member < size; member++) {
            if (keep.test(name(member))) {
                if (out.size() > empty) {
                    out.append(',');
                }
                writeMember(member, out);
            }
        }
        out.append('}');
    }

    public void writeProjection(Set<String> keep, JsonBuffer out) {
        writeProjection(keep::contains, out);
    }

    private void write(int from, int to, JsonBuffer out) {
        if (spaced) {
            JsonText.compact(json, from, to, out);
        } else {
            out.append(json, from, to);
        }
    }

    private int offset(int member, int part) {
        return offsets[Objects.checkIndex(member, size) * OFFSETS_PER_MEMBER + part];
    }
}
