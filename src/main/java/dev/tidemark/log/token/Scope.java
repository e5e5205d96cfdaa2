package dev.tidemark.log.token;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.Varints;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32;

/**
 * What a token is for, as the token names it. {@link Coverage} has the tables that it stands for now.
 *
 * @param ids table ids in ascending order, or one digest of a name or of many table ids
 */
public record Scope(Kind kind, List<Long> ids) {
    /** Tokens hold the ordinal, so new kinds go last. */
    public enum Kind {
        DATABASE,
        SCHEMA,
        COLLECTION,
        TABLES,
        MANY_TABLES
    }

    public static final Scope DATABASE = new Scope(Kind.DATABASE, List.of());

    private static final int MAX_LISTED_TABLES = 8;
    static final int MAX_BYTES = 1 + MAX_LISTED_TABLES * Varints.MAX_BYTES;

    public static Scope schema(String name) {
        return new Scope(Kind.SCHEMA, digest(name));
    }

    public static Scope collection(String name) {
        return new Scope(Kind.COLLECTION, digest(name));
    }

    public static Scope tables(Collection<Table> tables) {
        var ids = tables.stream()
                .map(table -> (long) table.id())
                .distinct()
                .sorted()
                .toList();
        return ids.size() > MAX_LISTED_TABLES
                ? new Scope(Kind.MANY_TABLES, digest(ids.toString()))
                : new Scope(Kind.TABLES, ids);
    }

    /** Whether it stands for whatever tables there are, rather than for some that were asked for. */
    public boolean isWide() {
        return kind == Kind.DATABASE || kind == Kind.SCHEMA;
    }

    /** Whether a token of that scope goes on in this one: it is the same, but for tables that were swapped out since. */
    boolean continues(Scope earlier, Catalog catalog) {
        if (equals(earlier)) {
            return true;
        }
        return kind == Kind.TABLES
                && earlier.kind == Kind.TABLES
                && ids.size() == earlier.ids.size()
                && ids.stream()
                        .filter(id -> !earlier.ids.contains(id))
                        .allMatch(id -> catalog.byId(id.intValue()).stream()
                                .flatMap(table -> catalog.predecessorsOf(table).stream())
                                .anyMatch(predecessor -> earlier.ids.contains((long) predecessor.tableId())));
    }

    static Scope read(ByteBuffer in) {
        int header = Byte.toUnsignedInt(in.get());
        int count = header & 15;
        if (count > MAX_LISTED_TABLES) {
            throw new IllegalArgumentException("No scope lists that many tables.");
        }
        var ids = new ArrayList<Long>(count);
        while (ids.size() < count) {
            ids.add(Varints.read(in));
        }
        return new Scope(Kind.values()[header >> 4], ids);
    }

    @SuppressWarnings("EnumOrdinal")
    void write(ByteBuffer out) {
        out.put((byte) (kind.ordinal() << 4 | ids.size()));
        for (long id : ids) {
            Varints.write(id, out);
        }
    }

    /** It catches mistakes and grants nothing: access is checked against the request's own scope. */
    private static List<Long> digest(String text) {
        var crc = new CRC32();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return List.of(crc.getValue());
    }
}
