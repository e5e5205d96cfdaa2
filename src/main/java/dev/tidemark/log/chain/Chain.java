package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.write.UnchainedEntries;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Extends the hash chain over what has been sealed. Neither writers nor the sealer ever wait for it. */
@Singleton
public class Chain {
    private static final Logger LOG = Logger.getLogger(Chain.class);
    private static final int SUBJECTS_PER_QUERY = 1000;

    private final Database database;
    private final UnchainedEntries unchained;

    Chain(Database database, UnchainedEntries unchained) {
        this.database = database;
        this.unchained = unchained;
    }

    /** Covers everything up to the head. */
    public Digest digest(Head head) {
        catchUp(head.version());
        return database.snapshot(connection -> {
            var store = new ChainStore(connection);
            var last = store.last();
            return new Digest(last.number() + "-" + last.hash(), store.covered().wholeVersion());
        });
    }

    /** The newest version that the chain covers whole. */
    static long coveredVersion(Connection connection) throws SQLException {
        return new ChainStore(connection).covered().wholeVersion();
    }

    /** Commits each block by itself, so that others get their turn and an interruption loses little. */
    public void catchUp(long version) {
        extendFromMemory();
        boolean done;
        do {
            done = database.transaction(connection -> extend(connection, version));
        } while (!done);
    }

    /** Links the full blocks that the sealer has left in memory. Returns whether there was any to try. */
    boolean extendFromMemory() {
        boolean any = unchained.count() >= Block.MAX_ENTRIES;
        for (boolean more = any; more; ) {
            more = database.transaction(this::appendFromMemory);
        }
        return any;
    }

    /** For after an erasure. Dead intake rows hold whole images, and dead segments the destroyed salts. */
    public void vacuum() {
        try {
            database.autoCommit(connection -> Sql.update(
                    connection, "vacuum (skip_locked) tidemark.intake, tidemark.chain_segment, tidemark.chain_salt"));
        } catch (DatabaseException failure) {
            LOG.warnf("Dead rows are left to autovacuum after an erasure. %s", failure.getMessage());
        }
    }

    /** Keeps purges and erasures out until the transaction ends. */
    public static void lock(Connection connection) throws SQLException {
        new ChainStore(connection).lock();
    }

    /** The link of the table's latest purge or erasure, or 0. While it stays the same, so do the table's entries. */
    public static long lastRemoval(Connection connection, int tableId) throws SQLException {
        return Sql.one(
                connection,
                "select coalesce(max(link), 0) from tidemark.chain where kind in ('purge', 'erasure') and ref = ?",
                row -> row.getLong(1),
                tableId);
    }

    /** Catches up within the caller's transaction, which holds the chain from here to its end. */
    static void lockAndCatchUp(Connection connection, long version) throws SQLException {
        var store = new ChainStore(connection);
        store.lock();
        LogStore.useIndexes(connection);
        // A purge comes here once per table, and extending looks at every shape and admin event. So it fills whole
        // blocks, which the next table's version will mostly lie in.
        while (store.covered().wholeVersion() < version) {
            long head = Sql.one(connection, "select max(version) from tidemark.commit", row -> row.getLong(1));
            extend(connection, Math.max(head, version));
        }
    }

    /** Links new shapes and admin events, then at most one block. Returns whether the chain now covers the version. */
    static boolean extend(Connection connection, long version) throws SQLException {
        var store = new ChainStore(connection);
        store.lock();
        LogStore.useIndexes(connection);
        linkSubjects(store);
        var after = store.covered();
        if (after.wholeVersion() >= version) {
            return true;
        }
        var until = Sql.first(
                        connection,
                        """
                        select version, position from tidemark.log
                         where (version, position) > (?, ?) and version <= ?
                         order by version, position offset ? limit 1""",
                        LogSql::position,
                        after.version(),
                        after.position(),
                        version,
                        Block.MAX_ENTRIES - 1)
                .orElse(Position.endOf(version));
        appendBlock(connection, store, new Block(after, until, List.of()), null);
        return until.wholeVersion() >= version;
    }

    /** Returns whether to go on. It gives up on a hole before the entries in memory that one block does not close. */
    private boolean appendFromMemory(Connection connection) throws SQLException {
        var store = new ChainStore(connection);
        store.lock();
        LogStore.useIndexes(connection);
        var after = store.covered();
        var run = unchained.next(after, Block.MAX_ENTRIES).orElse(null);
        if (run == null) {
            return false;
        }
        Entry last = run.entries().get(Block.MAX_ENTRIES - 1);
        // After a failover that the sealer has yet to notice, the log may never have had these entries. Or they were
        // sealed anew, the last at its old time and others not.
        if (!store.hasCommit(run.incarnation(), last.mark())) {
            unchained.dropAll();
            return false;
        } else if (run.after().isAfter(after.max(Position.ORIGIN))) {
            return extend(connection, run.after().version());
        }
        linkSubjects(store);
        appendBlock(connection, store, new Block(after, last.at(), List.of()), run.entries());
        return true;
    }

    private static void linkSubjects(ChainStore store) throws SQLException {
        for (var subject : Subject.values()) {
            List<Map.Entry<Long, String>> rows;
            do {
                rows = store.unlinked(subject, SUBJECTS_PER_QUERY);
                for (var row : rows) {
                    store.append(subject.kind, row.getKey(), row.getValue());
                }
            } while (rows.size() == SUBJECTS_PER_QUERY);
        }
    }

    /** @param entries those of the range, or null to read them from the log */
    private static void appendBlock(Connection connection, ChainStore store, Block range, @Nullable List<Entry> entries)
            throws SQLException {
        var hasher = new EntryHasher();
        var segments = new TreeMap<Integer, Segment>();
        var reader = new BlockReader(connection, range).withCommits();
        Consumer<StoredEntry> hash = entry -> {
            var segment = segments.computeIfAbsent(entry.segment(), table -> Segment.begin(table, range, hasher));
            reader.hash(reader.fieldsOf(entry), segment);
            segment.mark();
        };
        if (entries == null) {
            reader.forEach(hash);
        } else {
            entries.forEach(entry -> hash.accept(new StoredEntry(entry)));
        }
        var block = new Block(
                range.after(),
                range.until(),
                segments.values().stream().map(Segment::summary).toList());
        store.insertSegments(
                store.append(Link.BLOCK, block.until().version(), StoredJson.write(block)), segments.values());
    }
}
