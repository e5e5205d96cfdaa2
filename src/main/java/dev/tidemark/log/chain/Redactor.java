package dev.tidemark.log.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.count.TallyRedaction;
import dev.tidemark.log.lineage.Lineage;
import dev.tidemark.log.store.LogSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Blanks fields of log entries so that the chain still verifies. One instance does one erasure, in one transaction. */
public final class Redactor {
    public static final String KEY = "$key";
    public static final String ACTOR = "$actor";
    public static final String CONTEXT = "$context";

    /**
     * What was done.
     *
     * @param link the erasure's record in the chain
     * @param bareUpdates how many of the entries are updates that changed nothing but erased columns
     */
    public record Outcome(long link, Instant at, long entries, long bareUpdates, List<String> erased) {}

    /** An entry to erase from, and the names to erase. */
    public record Target(Position place, Set<String> names) {}

    /** Chooses what to erase from the entries of each shape. */
    public interface NamesByShape {
        Set<String> of(int shapeId) throws SQLException;
    }

    private static final int ENTRIES_PER_QUERY = 1000;

    private final Connection connection;
    private final ChainStore store;
    private final int tableId;
    private final long horizon;
    private final long link;
    private final EntryHasher hasher = new EntryHasher();
    private final Set<String> erased = new TreeSet<>();
    private long entries;
    private long bareUpdates;
    private long firstVersion;
    private long lastVersion;

    /** Holds the chain, and so keeps purges and other erasures out, until the transaction ends. */
    public Redactor(Connection connection, int tableId, long headVersion) throws SQLException {
        Chain.lockAndCatchUp(connection, headVersion);
        this.connection = connection;
        this.tableId = tableId;
        store = new ChainStore(connection);
        horizon = store.purgedVersion(tableId);
        link = store.last().number() + 1;
    }

    public void eraseRow(Lineage.Stretch stretch, NamesByShape names) throws SQLException {
        var after = stretch.after();
        while (true) {
            var targets = Sql.list(
                    connection,
                    """
                    select version, position, shape_id from tidemark.log
                     where row_id = any (array[?]) and row_id is not null and %s
                     order by row_id, version, position limit ?""".formatted(LogSql.IN_RANGE),
                    row -> new Target(LogSql.position(row), names.of(row.getInt("shape_id"))),
                    LogSql.params(stretch.rowId(), after, stretch.until(), ENTRIES_PER_QUERY));
            erase(targets);
            if (targets.size() < ENTRIES_PER_QUERY) {
                return;
            }
            after = targets.get(ENTRIES_PER_QUERY - 1).place();
        }
    }

    /** Takes entries in log order, none of them after the head version. */
    public void erase(List<Target> targets) throws SQLException {
        Link holder = null;
        Segment segment = null;
        BlockReader reader = null;
        Position reached = Block.START;
        Position until = Block.START;
        for (var target : targets) {
            var place = target.place();
            if (place.version() <= horizon) {
                // Purged already, and waiting for cleanup to get to it.
                update("delete from tidemark.log", place);
                continue;
            }
            if (holder == null || segment == null || reader == null || place.compareTo(until) > 0) {
                save(holder, segment);
                holder = store.blockAt(place);
                var block = holder.read(Block.class);
                segment = store.segments(holder, block, hasher).get(tableId);
                if (segment == null) {
                    throw new Tampering("The chain has no salts for version " + place.version() + ".", place.version());
                }
                reader = new BlockReader(connection, block).withErasures();
                reached = block.after();
                until = block.until();
            }
            segment.skip(countBetween(reached, place));
            var found = new ArrayList<StoredEntry>();
            reader.forEach("(version, position) = " + BlockReader.sql(place), found::add);
            erase(reader.fieldsOf(found.get(0)), target.names(), reader, segment);
            segment.skip(1);
            reached = place;
        }
        save(holder, segment);
    }

    public Outcome finish(String actor) throws SQLException {
        TallyRedaction.run(connection, tableId, link, erased);
        var body = new ErasureRecord(
                store.now(),
                actor,
                List.copyOf(erased),
                entries,
                firstVersion,
                lastVersion,
                store.hashRedactions(link));
        store.append(Link.ERASURE, tableId, StoredJson.write(body));
        return new Outcome(link, Times.instant(body.at()), entries, bareUpdates, body.erased());
    }

    private void erase(Fields fields, Set<String> names, BlockReader reader, Segment segment) throws SQLException {
        var entry = fields.entry;
        if (fields.cells == null && (entry.after != null || entry.before != null || entry.changed != null)) {
            throw new Tampering(
                    "An entry of version " + entry.place.version() + " is malformed.", entry.place.version());
        }
        var earlier = reader.redactionsOf(entry).stream()
                .map(BlockReader.Redaction::field)
                .collect(Collectors.toSet());
        byte[] salts = reader.fieldSalts(fields, segment);
        var listed = new LinkedHashSet<String>();
        boolean any = false;
        for (int field = 0; field < fields.count; field++) {
            if (earlier.contains(field)) {
                listed.add(fields.name(field));
            } else if (names.contains(fields.name(field)) && !fields.isImplied(field)) {
                Sql.update(
                        connection,
                        "insert into tidemark.chain_redaction values (?, ?, ?, ?, ?)",
                        entry.place.version(),
                        entry.place.position(),
                        field,
                        link,
                        hasher.commit(fields, field, salts));
                Arrays.fill(salts, field * EntryHasher.SALT_BYTES, (field + 1) * EntryHasher.SALT_BYTES, (byte) 0);
                listed.add(fields.name(field));
                erased.add(fields.name(field));
                any = true;
            }
        }
        if (any) {
            segment.destroySalts(segment.index(), segment.index() + 1);
            rewrite(fields, listed, salts);
            firstVersion = entries++ == 0 ? entry.place.version() : Math.min(firstVersion, entry.place.version());
            lastVersion = Math.max(lastVersion, entry.place.version());
        }
    }

    private void rewrite(Fields fields, Set<String> names, byte[] salts) throws SQLException {
        var place = fields.entry.place;
        Sql.update(connection, """
                insert into tidemark.chain_salt values (?, ?, ?, ?)
                on conflict (version, position) do update set salts = excluded.salts""", place.version(), place.position(), tableId, salts);
        var cells = fields.cells;
        if (cells != null) {
            // The old row is stored whole, since the length of what it shared with the new one says something about
            // both.
            update(
                    """
                    update tidemark.log
                       set after = ?, before = ?, shared_head = null, shared_tail = null, changed = ?, detail = ?""",
                    place,
                    Cells.imageWithout(cells.after, names),
                    Cells.imageWithout(cells.before, names),
                    cells.changedWithout(names),
                    cells.detailWithout(names));
            bareUpdates += cells.changesOnly(names) ? 1 : 0;
        }
        update(
                "update tidemark.log set erased = ?"
                        + (names.contains(KEY) ? ", key = null, previous_key = null, row_id = null" : "")
                        + (names.contains(ACTOR) ? ", actor = null" : "")
                        + (names.contains(CONTEXT) ? ", context = null" : ""),
                place,
                StoredJson.write(names).getBytes(UTF_8));
    }

    private int countBetween(Position after, Position before) throws SQLException {
        return Sql.one(
                connection,
                "select count(*) from tidemark.log where table_id = ? and op <> 'S' and version > ? and "
                        + LogSql.between(after, new Position(before.version(), before.position() - 1)),
                row -> row.getInt(1),
                tableId,
                horizon);
    }

    private void save(@Nullable Link holder, @Nullable Segment segment) throws SQLException {
        if (holder != null && segment != null) {
            store.saveSalts(holder, segment);
        }
    }

    private void update(String statement, Position place, @Nullable Object... params) throws SQLException {
        Sql.update(connection, statement + " where (version, position) = " + BlockReader.sql(place), params);
    }
}
