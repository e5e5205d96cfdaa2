package dev.tidemark.log.archive;

import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.archive.file.Terms;
import dev.tidemark.log.key.RowId;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which archived row changes to read: those after {@code after}, up to and including {@code until}.
 *
 * @param tableIds null for every table
 * @param terms each wanted entry has one of the {@link Terms} of each array, so files without those are not read
 */
public record ArchiveQuery(
        @Nullable List<Integer> tableIds,
        Position after,
        Position until,
        boolean descending,
        List<long[]> terms,
        Predicate<ArchivedEntry> wanted) {

    /** With more rows than this, most filters would err for one of them, and testing would cost more than it saves. */
    private static final int MAX_ROWS_LOOKED_UP = 500;

    public static ArchiveQuery of(@Nullable List<Integer> tableIds, Position after, Position until) {
        return new ArchiveQuery(tableIds, after, until, false, List.of(), entry -> true);
    }

    public ArchiveQuery inOrder(boolean newestFirst) {
        return new ArchiveQuery(tableIds, after, until, newestFirst, terms, wanted);
    }

    public ArchiveQuery ofRows(Collection<UUID> rowIds) {
        var rows = new HashSet<>(rowIds);
        var tables = rows.stream()
                .map(RowId::tableOf)
                .distinct()
                .filter(id -> tableIds == null || tableIds.contains(id))
                .toList();
        return new ArchiveQuery(tables, after, until, descending, terms, wanted)
                .having(
                        entry -> rows.contains(entry.rowId()),
                        rows.size() > MAX_ROWS_LOOKED_UP
                                ? new long[0]
                                : rows.stream().mapToLong(Terms::row).toArray());
    }

    public ArchiveQuery byActor(String actor) {
        byte[] name = actor.getBytes(StandardCharsets.UTF_8);
        return having(entry -> Arrays.equals(name, entry.actor()), Terms.actor(name));
    }

    /** Adds a test. If terms are given, each entry that passes it must have one of them. */
    public ArchiveQuery having(Predicate<ArchivedEntry> test, long... anyOf) {
        var all = anyOf.length == 0
                ? terms
                : Stream.concat(terms.stream(), Stream.of(anyOf)).toList();
        return new ArchiveQuery(tableIds, after, until, descending, all, wanted.and(test));
    }

    /** The part of one table's range that lies beyond an entry, in the query's direction. */
    ArchiveQuery beyond(int tableId, Position entry) {
        return new ArchiveQuery(
                List.of(tableId),
                descending ? after : entry,
                descending ? entry.previous() : until,
                descending,
                terms,
                wanted);
    }

    boolean spans(Position entry) {
        return entry.isAfter(after) && !entry.isAfter(until);
    }
}
