package dev.tidemark.log.store;

import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.Work;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.archive.ArchiveQuery;
import dev.tidemark.log.archive.file.Terms;
import dev.tidemark.log.read.History;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log. It checks no horizon and no grant: see {@link History} and {@link Coverage}. A {@link LogQuery} that is
 * opened reaches the archive too. Statements and lists of positions reach only the database, so their callers must keep
 * above {@link History#horizon}.
 */
@Singleton
public class LogStore {
    /** Columns of {@code tidemark.log}, unqualified. */
    public static final String COLUMNS = EntryScan.COLUMNS;

    /** With more tables than this in a range, one pass over the log beats a merge. */
    private static final int MAX_MERGED_TABLES = 32;

    private static final int SKIMMED_PER_FETCH = 10_000;

    private final Database database;
    private final Standby standby;
    private final Shapes shapes;
    private final Archive archive;

    LogStore(Database database, Standby standby, Shapes shapes, Archive archive) {
        this.standby = standby;
        this.database = database;
        this.shapes = shapes;
        this.archive = archive;
    }

    /** A read-only snapshot, set up for the methods below. */
    public <T extends @Nullable Object> T snapshot(Work<T> work) {
        return database.snapshot(indexed(work));
    }

    /** The same, on the read replica if that has reached the head. The work may run twice: see {@link Standby}. */
    public <T extends @Nullable Object> T snapshot(Head head, Work<T> work) {
        return standby.snapshot(head, indexed(work));
    }

    /** Sets up a transaction of the caller's own for the methods below. It lasts until that transaction ends. */
    public static void useIndexes(Connection connection) throws SQLException {
        Sql.execute(connection, """
                set local enable_seqscan = off; set local enable_bitmapscan = off; set local enable_sort = off;
                set local jit = off; set local max_parallel_workers_per_gather = 0""");
    }

    /** The same only for the work, in a transaction that goes on with statements that were not written for it. */
    public static <T> T byIndex(Connection connection, Work<T> work) throws SQLException {
        T result = indexed(work).run(connection);
        Sql.execute(connection, """
                set local enable_seqscan to default; set local enable_bitmapscan to default;
                set local enable_sort to default""");
        return result;
    }

    /** Streams the entries in bounded memory, whatever their number and size. */
    public Entries open(Connection connection, LogQuery query) throws SQLException {
        var scans = scans(connection, query);
        return withArchived(
                connection, query, scans.size() == 1 ? scans.get(0) : new MergedEntries(scans, query.descending()));
    }

    /** Adds the query's archived entries to those that the caller has found in the database. */
    public Entries withArchived(Connection connection, LogQuery query, Entries inDatabase) throws SQLException {
        var part = TieredEntries.archivedPart(query);
        Entries all = part.isEmpty() ? inDatabase : withArchived(connection, part.get(), inDatabase);
        if (all instanceof TieredEntries
                && query.rowIds() != null
                && query.rowIds().size() > 1) {
            all.close();
            throw new IllegalArgumentException("Archived entries do not come row by row.");
        }
        return all;
    }

    public Entries withArchived(Connection connection, ArchiveQuery part, Entries inDatabase) throws SQLException {
        var scan = archive.open(connection, part);
        return scan.isEmpty() ? inDatabase : new TieredEntries(connection, shapes, inDatabase, scan);
    }

    /** Streams the result of a statement of the caller's own, whose select list is {@link #COLUMNS}. */
    public Entries open(Connection connection, String sql, Object... params) throws SQLException {
        return new EntryScan(connection, shapes, sql, EntryScan.MAX_FETCHED_ROWS, params);
    }

    /** The entries of two queries that have one direction and no entry in common, in log order. */
    public Entries openBoth(Connection connection, LogQuery one, LogQuery other) throws SQLException {
        var scans = new ArrayList<>(scans(connection, one));
        scans.addAll(scans(connection, other));
        return withArchived(
                connection, one, withArchived(connection, other, new MergedEntries(scans, one.descending())));
    }

    /** Each row's first entry after its own start and up to {@code until}, in the order given. Rows may have none. */
    public Entries firstOfEach(Connection connection, List<UUID> rowIds, List<Position> starts, Position until)
            throws SQLException {
        return new EntryScan(
                connection,
                shapes,
                """
                select found.*
                  from unnest(?::uuid[], ?::bigint[], ?::integer[]) with ordinality asked (id, v, p, n),
                       lateral (select %s from tidemark.log
                                 where %s
                                   and (version, position) > (asked.v, asked.p) and (version, position) <= (?, ?)
                                 order by row_id, version, position limit 1) found
                 order by asked.n""".formatted(EntryScan.COLUMNS, LogSql.OF_ASKED_ROW),
                rowIds.size() + 1,
                rowIds.toArray(UUID[]::new),
                starts.stream().mapToLong(Position::version).toArray(),
                starts.stream().mapToInt(Position::position).toArray(),
                until.version(),
                until.position());
    }

    /** The entries at these positions, in the order given. Neighbours share one descent of the index. */
    public Entries at(Connection connection, List<Position> positions) throws SQLException {
        if (positions.isEmpty()) {
            return () -> null;
        }
        var versions = LongStream.builder();
        var firsts = IntStream.builder();
        var lasts = IntStream.builder();
        for (int i = 0; i < positions.size(); i++) {
            Position here = positions.get(i);
            if (i == 0 || !adjoin(positions.get(i - 1), here)) {
                versions.add(here.version());
                firsts.add(here.position());
            }
            if (i + 1 == positions.size() || !adjoin(here, positions.get(i + 1))) {
                lasts.add(here.position());
            }
        }
        String sql = """
                select found.*
                  from unnest(?::bigint[], ?::integer[], ?::integer[]) with ordinality asked (v, low, high, n),
                       lateral (select %s from tidemark.log
                                 where version = any (array[asked.v]) and position between asked.low and asked.high
                                 order by version, position offset 0) found
                 order by asked.n""".formatted(EntryScan.COLUMNS);
        return open(
                connection,
                sql,
                versions.build().toArray(),
                firsts.build().toArray(),
                lasts.build().toArray());
    }

    /**
     * Shows the visitor the range's entries with only their position, shape, op and row id, each table's in log order.
     * Returns false if the visitor did, or if there are more than {@code limit}.
     */
    public boolean skim(Connection connection, LogQuery range, int limit, Predicate<Entry> visitor)
            throws SQLException {
        var tableIds = range.tableIds();
        String sql = "select version, position, shape_id, op, row_id from tidemark.log where "
                + (tableIds == null
                        ? "? and " + LogSql.IN_RANGE + " order by version, position"
                        : "table_id = any (?) and " + LogSql.IN_RANGE + " order by table_id, version, position");
        var params = LogSql.params(tableIds == null ? true : array(tableIds), range.after(), range.until());
        try (var statement = Sql.prepareBinary(connection, sql, params)) {
            statement.setFetchSize(SKIMMED_PER_FETCH);
            var row = statement.executeQuery();
            Shape shape = null;
            for (int seen = 0; row.next(); seen++) {
                int shapeId = row.getInt(3);
                shape = shape != null && shape.id() == shapeId ? shape : shapes.byId(connection, shapeId);
                var entry = Entry.bare(
                        row.getLong(1), row.getInt(2), shape, Op.ofCode(row.getBytes(4)[0]), (UUID) row.getObject(5));
                if (seen == limit || !visitor.test(entry)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Those of the tables that have an entry in the range. */
    public List<Integer> touched(Connection connection, List<Integer> tableIds, Position after, Position until)
            throws SQLException {
        return Sql.list(
                connection,
                """
                select asked.id
                  from unnest(?::integer[]) asked (id),
                       lateral (select from tidemark.log where table_id = any (array[asked.id]) and %s
                                 order by table_id, version, position limit 1) found""".formatted(LogSql.IN_RANGE),
                row -> row.getInt(1),
                LogSql.params(array(tableIds), after, until));
    }

    /** The tables in which the actor has entries: ddl entries, or else all others. */
    public List<Integer> writtenBy(Connection connection, String actor, boolean ddl) throws SQLException {
        String sql = "select distinct table_id from tidemark.log where " + LogSql.BY_ACTOR + " and (op = 'S') = ?";
        var tableIds = new LinkedHashSet<>(Sql.list(connection, sql, row -> row.getInt(1), actor, actor, ddl));
        if (!ddl) {
            tableIds.addAll(archive.tablesWith(
                    connection,
                    ArchiveQuery.of(null, Position.ORIGIN, Position.endOf(Long.MAX_VALUE))
                            .byActor(actor)));
        }
        return List.copyOf(tableIds);
    }

    /** The table's entry at this position, in the database or the archive. */
    public Optional<Entry> entryAt(Connection connection, int tableId, Position at) throws SQLException {
        var part = ArchiveQuery.of(List.of(tableId), at.previous(), at);
        try (var entries = withArchived(connection, part, at(connection, List.of(at)))) {
            return Optional.ofNullable(entries.next()).filter(entry -> entry.tableId() == tableId);
        }
    }

    /** The inserts of one transaction that name this as their row's previous key. */
    public Entries keyChangesFrom(Connection connection, int tableId, long version, byte[] key) throws SQLException {
        var part = ArchiveQuery.of(List.of(tableId), Position.endOf(version - 1), Position.endOf(version))
                .having(entry -> Arrays.equals(key, entry.previousKey()), Terms.KEY_CHANGE);
        String sql = "select " + COLUMNS
                + " from tidemark.log where version = ? and previous_key = ? and table_id = ? order by position";
        return withArchived(connection, part, open(connection, sql, version, key, tableId));
    }

    public static int[] array(List<Integer> ids) {
        return ids.stream().mapToInt(Integer::intValue).toArray();
    }

    private static <T extends @Nullable Object> Work<T> indexed(Work<T> work) {
        return connection -> {
            useIndexes(connection);
            return work.run(connection);
        };
    }

    private List<EntryScan> scans(Connection connection, LogQuery query) throws SQLException {
        var tableIds = query.tableIds();
        var scans = new ArrayList<EntryScan>();
        if (!query.until().isAfter(query.after())) {
            return scans;
        }
        if (tableIds != null && query.rowIds() == null && query.actor() == null && !query.eventsOnly()) {
            tableIds = tableIds.size() == 1 ? tableIds : touched(connection, tableIds, query.after(), query.until());
            if (tableIds.size() <= MAX_MERGED_TABLES) {
                for (int tableId : tableIds) {
                    int share = Math.min(query.expected(), EntryScan.MAX_FETCHED_ROWS) / tableIds.size();
                    scans.add(scan(connection, query, List.of(tableId), "table_id", share + 1));
                }
                return scans;
            }
        }
        String leading = query.rowIds() != null
                ? "row_id"
                : query.actor() != null && !query.eventsOnly() ? "left(actor, 128)" : null;
        scans.add(scan(connection, query, tableIds, leading, query.expected()));
        return scans;
    }

    private EntryScan scan(
            Connection connection, LogQuery query, @Nullable List<Integer> tableIds, @Nullable String leading, int rows)
            throws SQLException {
        var params = new ArrayList<Object>();
        String sql = ScanSql.of(query, tableIds, leading, params);
        // Each row may stand for a thousand superseded ones, so a full fetch could search far beyond the page's end.
        return new EntryScan(connection, shapes, sql, query.lastOfRows() ? 1 : rows, params.toArray()).growingTo(rows);
    }

    private static boolean adjoin(Position one, Position next) {
        return one.version() == next.version() && one.position() + 1 == next.position();
    }
}
