package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.ArchiveEdit;
import dev.tidemark.log.archive.ArchiveQuery;
import dev.tidemark.log.archive.file.ArchivedEntry;
import dev.tidemark.log.count.TallyRedaction;
import dev.tidemark.log.index.IndexStore;
import dev.tidemark.log.lineage.Lineage;
import dev.tidemark.log.search.SummaryStore;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.write.LargeValues;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Erases from one table's entries so that the chain still verifies, in the caller's transaction. It collects the entries
 * and works through them block by block, since each block has its own salts to load and save.
 */
public final class Redactor {
    public static final String KEY = "$key";
    public static final String ACTOR = "$actor";
    public static final String CONTEXT = "$context";

    /** In place of a table's id: the ddl entries of all tables, which the chain keeps apart. */
    public static final int SCHEMA_CHANGES = StoredEntry.DDL_SEGMENT;

    /**
     * What was done.
     *
     * @param link the erasure's record in the chain
     * @param bareUpdates how many of the entries are updates that changed nothing but erased columns
     */
    public record Outcome(long link, Instant at, long entries, long bareUpdates, List<String> erased) {}

    /** Chooses what to erase from the entries of each shape. */
    public interface NamesByShape {
        Set<String> of(int shapeId) throws SQLException;
    }

    /** An entry's index among the kept entries of its segment, and the size of its values. */
    private record Slot(Position place, int index, long bytes) {}

    private static final int ENTRIES_IN_MEMORY = 20_000;
    private static final long BYTES_PER_BATCH = 4 << 20;

    private final Connection connection;
    private final ChainStore store;
    private final int tableId;
    private final String inSegment;
    private final long headVersion;
    private final long horizon;
    private final long link;
    private final ArchiveEdit files;
    private final Blanking blanking;
    private final NavigableMap<Position, Set<String>> pending = new TreeMap<>();

    /** Holds the chain, and so keeps purges and other erasures out, until the transaction ends. */
    public Redactor(Connection connection, int tableId, long headVersion, ArchiveEdit.Editor editor, boolean dryRun)
            throws SQLException {
        Chain.lockAndCatchUp(connection, headVersion);
        this.connection = connection;
        this.tableId = tableId;
        this.headVersion = headVersion;
        inSegment = BlockReader.inSegment(tableId);
        store = new ChainStore(connection);
        horizon = store.purgedVersion(tableId);
        link = store.last().number() + 1;
        files = editor.begin(connection, tableId, dryRun);
        blanking = new Blanking(connection, link, files);
    }

    /** The entry must not lie after the head version. */
    public void erase(Position place, Set<String> names) throws SQLException {
        pending.merge(
                place,
                names,
                (some, more) -> Stream.concat(some.stream(), more.stream()).collect(Collectors.toSet()));
        if (pending.size() >= ENTRIES_IN_MEMORY) {
            flush();
        }
    }

    /** Returns whether the stretch has entries. */
    public boolean eraseRow(Lineage.Stretch stretch, NamesByShape names) throws SQLException {
        String condition = "row_id = any (array[?]) and row_id is not null";
        boolean archived =
                eraseArchived(stretch.after(), stretch.until(), all -> all.ofRows(List.of(stretch.rowId())), names);
        return eraseAll("row_id", condition, stretch.after(), stretch.until(), names, stretch.rowId()) || archived;
    }

    public void eraseAllRows(NamesByShape names) throws SQLException {
        String condition = "table_id = any (array[?]) and op in ('I', 'U', 'D')";
        eraseArchived(Position.ORIGIN, Position.endOf(headVersion), all -> all, names);
        eraseAll("table_id", condition, Position.ORIGIN, Position.endOf(headVersion), names, tableId);
    }

    public void eraseAuthor(String actor, Set<String> names) throws SQLException {
        var until = Position.endOf(headVersion);
        eraseArchived(Position.ORIGIN, until, all -> all.byActor(actor), shapeId -> names);
        eraseAll(
                "left(actor, 128)",
                LogSql.BY_ACTOR + " and " + inSegment,
                Position.ORIGIN,
                until,
                shapeId -> names,
                actor,
                actor);
    }

    /** Erases what has been collected, and returns whether any entry has lost something so far. */
    public boolean flush() throws SQLException {
        // These are purged already, and wait for cleanup to get to them.
        var purged = pending.headMap(Position.endOf(horizon), true);
        for (var place : purged.keySet()) {
            Sql.update(connection, "delete from tidemark.log where version = ? and position = ?", LogSql.params(place));
        }
        purged.clear();
        while (!pending.isEmpty()) {
            var holder = store.blockAt(pending.firstKey());
            var block = holder.read(Block.class);
            var segment = store.segments(holder, block, new EntryHasher()).get(tableId);
            var targets = pending.headMap(block.until(), true);
            if (segment == null || targets.isEmpty()) {
                long version = pending.firstKey().version();
                throw new Tampering("The chain has no salts for version " + version + ".", version);
            }
            eraseIn(block, segment, targets);
            store.saveSalts(holder, segment);
            targets.clear();
        }
        files.flush();
        ErasureEntries.announce(connection, link, tableId, blanking.archivedTargets);
        return !blanking.erased.isEmpty();
    }

    /** Puts the erasure on record, in the chain and for those who follow the log. */
    public Outcome finish(String actor) throws SQLException {
        flush();
        TallyRedaction.run(connection, tableId, link, blanking.erased);
        long at = store.now();
        String redactions = store.hashRedactions(link);
        var body = Sql.one(
                connection,
                """
                select count(*), min(version), max(version)
                  from (select distinct version, position from tidemark.chain_redaction where link = ?) entry""",
                row -> new ErasureRecord(
                        at,
                        actor,
                        List.copyOf(blanking.erased),
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        redactions),
                link);
        store.append(Link.ERASURE, tableId, StoredJson.write(body));
        SummaryStore.forget(connection, tableId, body.firstVersion(), body.lastVersion());
        IndexStore.forgetErased(connection, tableId, link);
        ErasureEntries.announce(connection, link);
        return new Outcome(link, Times.instant(at), body.entries(), blanking.bareUpdates, body.erased());
    }

    /** Goes through the entries that meet a condition, by the index that starts with {@code leading}. */
    private boolean eraseAll(
            String leading, String condition, Position start, Position until, NamesByShape names, Object... params)
            throws SQLException {
        String sql =
                "select version, position, shape_id from tidemark.log where %s and %s order by %s, version, position limit %s"
                        .formatted(LogSql.IN_RANGE, condition, leading, ENTRIES_IN_MEMORY);
        var after = start;
        List<Map.Entry<Position, Integer>> found;
        do {
            found = Sql.list(
                    connection,
                    sql,
                    row -> Map.entry(LogSql.position(row), row.getInt("shape_id")),
                    Stream.concat(Stream.of(LogSql.params(after, until)), Stream.of(params))
                            .toArray());
            for (var entry : found) {
                after = entry.getKey();
                erase(after, names.of(entry.getValue()));
            }
        } while (found.size() == ENTRIES_IN_MEMORY);
        return !after.equals(start);
    }

    /** It lists a batch before it erases any, since erasing replaces the files that a scan would go on to read. */
    private boolean eraseArchived(Position start, Position until, UnaryOperator<ArchiveQuery> which, NamesByShape names)
            throws SQLException {
        var after = start;
        var found = new ArrayList<Map.Entry<Position, Integer>>();
        for (boolean more = files.covers(new Position(start.version(), 0));
                more;
                more = found.size() == ENTRIES_IN_MEMORY) {
            found.clear();
            try (var scan = files.archive()
                    .open(
                            connection,
                            which.apply(
                                    ArchiveQuery.of(List.of(tableId), after.max(Position.endOf(horizon)), until)))) {
                for (ArchivedEntry entry; found.size() < ENTRIES_IN_MEMORY && (entry = scan.next()) != null; ) {
                    found.add(Map.entry(entry.at(), entry.shapeId()));
                }
            }
            for (var entry : found) {
                after = entry.getKey();
                erase(after, names.of(entry.getValue()));
            }
        }
        return !after.equals(start);
    }

    private void eraseIn(Block block, Segment segment, NavigableMap<Position, Set<String>> targets)
            throws SQLException {
        var reader =
                new BlockReader(connection, block).withArchived(files.archive()).withErasures();
        int purged = segment.index();
        var slots = slotsOf(block, targets);
        for (int next = 0; next < slots.size(); ) {
            var batch = new TreeMap<Position, Integer>();
            for (long bytes = 0; next < slots.size() && bytes < BYTES_PER_BATCH; next++) {
                batch.put(slots.get(next).place(), purged + slots.get(next).index());
                bytes += slots.get(next).bytes();
            }
            reader.forEach(tableId, batch.firstKey().previous(), batch.lastKey(), entry -> {
                Integer index = batch.get(entry.place);
                if (index != null) {
                    segment.moveTo(index);
                    blanking.add(entry, Objects.requireNonNull(targets.get(entry.place)), reader, segment);
                }
            });
            blanking.flush();
        }
    }

    private List<Slot> slotsOf(Block block, NavigableMap<Position, Set<String>> targets) throws SQLException {
        var sizes = new TreeMap<>(Sql.map(
                connection,
                """
                        select version, position,
                               2::int8 * coalesce(octet_length(after), 0) + coalesce(octet_length(before), 0)
                                 + coalesce(octet_length(detail), 0) + 2::int8 * %s as bytes
                          from tidemark.log where %s and version > ? and %s
                         order by version, position""".formatted(LargeValues.BYTES, inSegment, LogSql.between(block.after(), targets.lastKey())),
                LogSql::position,
                row -> row.getLong("bytes"),
                horizon));
        var part = ArchiveQuery.of(List.of(tableId), block.after().max(Position.endOf(horizon)), targets.lastKey());
        try (var archived = files.archive().open(connection, part)) {
            for (var entry = archived.next(); entry != null; entry = archived.next()) {
                sizes.put(entry.at(), entry.size());
            }
        }
        var slots = new ArrayList<Slot>();
        sizes.forEach((place, bytes) -> slots.add(new Slot(place, slots.size(), bytes)));
        return slots.stream().filter(slot -> targets.containsKey(slot.place())).toList();
    }
}
