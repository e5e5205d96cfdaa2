package dev.tidemark.log.search;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Entries;
import dev.tidemark.log.EntriesLeaving;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statements on {@code tidemark.search_summary}. */
@Singleton
public class SummaryStore {
    /**
     * Entries of a table that have no summary.
     *
     * @param until null for those after its last summary
     */
    public record Hole(Position after, @Nullable Position until) {}

    /** Each summarised table takes a cursor of its own, and the others share one. */
    private static final int MAX_SUMMARISED_TABLES = 64;

    private static final int SUMMARIES_PER_QUERY = 128;
    private static final int MAX_BYTES_PER_QUERY = 2 << 20;

    private final LogStore log;
    private final Shapes shapes;

    SummaryStore(LogStore log, Shapes shapes) {
        this.log = log;
        this.shapes = shapes;
    }

    /**
     * The query's entries in its order, without those that the test rules out. Archived entries have no summaries.
     *
     * @param allTableIds what a query of every table stands for
     * @param unsummarised is shown each entry that had to be read for lack of a summary
     */
    public Entries open(
            Connection connection,
            LogQuery query,
            List<Integer> allTableIds,
            Summary.Test test,
            Consumer<Entry> unsummarised)
            throws SQLException {
        var others = new ArrayList<>(query.tableIds() == null ? allTableIds : query.tableIds());
        var summarised = summarised(connection, others);
        if (summarised.isEmpty()) {
            return log.withArchived(connection, query, watched(log.open(connection, query.inDatabase()), unsummarised));
        }
        others.removeAll(summarised);
        var parts = new ArrayList<Entries>();
        for (int tableId : summarised) {
            parts.add(new SummaryScan(this, log, connection, query, tableId, test, unsummarised));
        }
        if (!others.isEmpty()) {
            var rest = LogQuery.of(others, query.after(), query.until()).inDatabase();
            parts.add(watched(log.open(connection, query.descending() ? rest.newestFirst() : rest), unsummarised));
        }
        return log.withArchived(connection, query, InterleavedEntries.of(parts, query.descending()));
    }

    /**
     * Deletes the summaries of these versions. Call it in the read-committed transaction that changes their entries.
     *
     * @param tableId 0 for every table
     */
    public static void forget(Connection connection, int tableId, long firstVersion, long lastVersion)
            throws SQLException {
        lock(connection);
        Sql.update(
                connection,
                "delete from tidemark.search_summary where ? in (0, table_id) and until_version >= ? and after_version <= ?",
                tableId,
                firstVersion,
                lastVersion);
    }

    /** Takes the lock that keeps erasures and purges out, and then finds the table's first hole after the position. */
    public static Hole lockNextHole(Connection connection, int tableId, Position from) throws SQLException {
        lock(connection);
        Position reached = from.max(Sql.first(
                        connection,
                        "select version, position from tidemark.database_horizon where table_id = ?",
                        LogSql::position,
                        tableId)
                .orElse(Position.ORIGIN));
        try (var statement = Sql.prepare(connection, """
                select after_version, after_position, until_version, until_position from tidemark.search_summary
                 where table_id = ? and (until_version, until_position) > (?, ?)
                 order by until_version, until_position""", LogSql.params(tableId, reached))) {
            statement.setFetchSize(SUMMARIES_PER_QUERY);
            for (var row = statement.executeQuery(); row.next(); reached = position(row, "until")) {
                if (position(row, "after").isAfter(reached)) {
                    return new Hole(reached, position(row, "after"));
                }
            }
        }
        return new Hole(reached, null);
    }

    public static void add(Connection connection, Summary summary) throws SQLException {
        var columnIds = List.copyOf(summary.sketches().keySet());
        var offsets = new ArrayList<>(List.of(0));
        var sketches = new ByteArrayOutputStream();
        for (byte[] sketch : summary.sketches().values()) {
            sketches.writeBytes(sketch);
            offsets.add(sketches.size());
        }
        Sql.update(
                connection,
                """
                insert into tidemark.search_summary (table_id, after_version, after_position, until_version, until_position,
                  shape_id, positions, column_ids, sketch_offsets, sketches, whole_values, text_runs)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                LogSql.params(
                        summary.shape().tableId(),
                        summary.after(),
                        summary.until(),
                        summary.shape().id(),
                        summary.positions().stored(),
                        LogStore.array(columnIds),
                        LogStore.array(offsets),
                        sketches.toByteArray(),
                        summary.wholeValues(),
                        summary.textRuns()));
    }

    void forgetGone(@Observes EntriesLeaving move) {
        try {
            forget(move.connection(), move.tableId(), 0, move.version());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    /** The table's next few summaries that end beyond the position, in that direction. */
    List<Summary> beyond(Connection connection, int tableId, Position from, boolean descending, Summary.Test test)
            throws SQLException {
        List<Integer> columnIds = test.readsSketches(tableId);
        String sketches = columnIds.stream()
                .map(id -> "array_position(column_ids, " + id + ")")
                .map(
                        ", substr(sketches, sketch_offsets[%1$s] + 1, sketch_offsets[%1$s + 1] - sketch_offsets[%1$s])"
                                ::formatted)
                .collect(Collectors.joining());
        String sql = """
                select after_version, after_position, until_version, until_position, shape_id, positions,
                       case when ? then whole_values else '' end, case when ? then text_runs else '' end %4$s
                  from tidemark.search_summary where table_id = ? and (until_version, until_position) %1$s (?, ?)
                 order by until_version %2$s, until_position %2$s limit %3$s""".formatted(descending ? "<=" : ">", descending ? "desc" : "asc", SUMMARIES_PER_QUERY, sketches);
        var summaries = new ArrayList<Summary>();
        try (var statement = Sql.prepareBinary(
                connection, sql, LogSql.params(test.readsWholeValues(), test.readsTextRuns(), tableId, from))) {
            // The filters of large rows take up to a megabyte each.
            statement.setFetchSize(16);
            long bytes = 0;
            for (var row = statement.executeQuery(); bytes < MAX_BYTES_PER_QUERY && row.next(); ) {
                var byColumn = new HashMap<Integer, byte[]>();
                for (int place = 0; place < columnIds.size(); place++) {
                    byte[] sketch = row.getBytes(9 + place);
                    if (sketch != null) {
                        byColumn.put(columnIds.get(place), sketch);
                    }
                }
                var summary = new Summary(
                        position(row, "after"),
                        position(row, "until"),
                        shapes.byId(connection, row.getInt("shape_id")),
                        new PositionRuns(row.getBytes(6)),
                        byColumn,
                        row.getBytes(7),
                        row.getBytes(8));
                bytes += summary.size();
                summaries.add(summary);
            }
        }
        return summaries;
    }

    private static List<Integer> summarised(Connection connection, List<Integer> tableIds) throws SQLException {
        return Sql.list(connection, """
                select asked.id from unnest(?::integer[]) asked (id),
                       lateral (select from tidemark.search_summary where table_id = asked.id limit 1) found limit ?""", row -> row.getInt(1), LogStore.array(tableIds), MAX_SUMMARISED_TABLES);
    }

    private static void lock(Connection connection) throws SQLException {
        Sql.execute(connection, "select from tidemark.search_lock for update");
    }

    private static Position position(ResultSet row, String end) throws SQLException {
        return new Position(row.getLong(end + "_version"), row.getInt(end + "_position"));
    }

    static Entries watched(Entries entries, Consumer<Entry> watcher) {
        return new Entries() {
            @Override
            public @Nullable Entry next() throws SQLException {
                Entry entry = entries.next();
                if (entry != null) {
                    watcher.accept(entry);
                }
                return entry;
            }

            @Override
            public void close() throws SQLException {
                entries.close();
            }
        };
    }
}
