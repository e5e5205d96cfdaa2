package dev.tidemark.log.gap;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.store.DepartureStore;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** Reads the {@link Gaps}. Each reset and each purge makes a new catalog, so there is one read per catalog. */
@Singleton
public class GapStore {
    private record State(int tableId, TableStatus status, Mark horizon, Mark archived) {}

    /** The versions that have resets, up to a head. Resets are never added behind a head of the same incarnation. */
    private record ResetVersions(String incarnation, long searchedTo, List<Long> versions) {}

    private final AsyncCache<Catalog, Gaps> cache = Caffeine.newBuilder()
            .weakKeys()
            .maximumSize(4)
            .executor(task -> Infrastructure.getDefaultWorkerPool().execute(task))
            .buildAsync();

    private final LogStore log;
    private volatile ResetVersions known = new ResetVersions("", 0, List.of());

    GapStore(LogStore log) {
        this.log = log;
    }

    /** For entries that are held in memory. Never blocks, and is complete at once unless the catalog is new. */
    public CompletableFuture<Gaps> at(Head head) {
        return cache.get(
                head.catalog(), catalog -> log.snapshot(connection -> load(connection, head, generation(connection))));
    }

    /** For entries that are read in the connection's snapshot, in which a purge may have gone further than at the head. */
    public Gaps in(Connection connection, Head head) throws SQLException {
        long generation = generation(connection);
        Gaps cached = cache.synchronous().getIfPresent(head.catalog());
        if (cached != null && cached.generation == generation) {
            return cached;
        }
        Gaps loaded = load(connection, head, generation);
        if (generation == head.catalog().generation()) {
            cache.put(head.catalog(), CompletableFuture.completedFuture(loaded));
        }
        return loaded;
    }

    private static long generation(Connection connection) throws SQLException {
        return Sql.one(connection, "select sum(value) from tidemark.generation", row -> row.getLong(1));
    }

    /**
     * Resets share their index with truncates, of which there may be millions, so it is searched only once. An index of
     * their own would have to be built from the whole log, under a lock.
     */
    private List<Long> resetVersions(Connection connection, Head head) throws SQLException {
        ResetVersions earlier = known;
        if (!earlier.incarnation().equals(head.incarnation())) {
            earlier = new ResetVersions(head.incarnation(), 0, List.of());
        }
        var versions = new TreeSet<>(earlier.versions());
        versions.addAll(Sql.list(
                connection,
                "select version from tidemark.log where op = 'R' and version > ?",
                row -> row.getLong(1),
                earlier.searchedTo()));
        var all = List.copyOf(versions);
        known = new ResetVersions(head.incarnation(), Math.max(earlier.searchedTo(), head.version()), all);
        return all;
    }

    private Gaps load(Connection connection, Head head, long generation) throws SQLException {
        var resets = resets(connection, resetVersions(connection, head));
        var gaps = new ArrayList<Gap>();
        var archived = new ArrayList<Gap>();
        for (State table : states(connection)) {
            var kept = resets.getOrDefault(table.tableId(), List.of()).stream()
                    .filter(reset -> reset.entry().isAfter(table.horizon()))
                    .toList();
            gaps.addAll(TableGaps.of(table.tableId(), table.horizon(), kept, table.status()));
            if (table.archived().version() > table.horizon().version()) {
                archived.add(new Gap(table.tableId(), table.horizon(), table.archived(), Gap.ARCHIVED));
            }
        }
        return new Gaps(generation, gaps, archived, DepartureStore.until(connection, Long.MAX_VALUE));
    }

    private static List<State> states(Connection connection) throws SQLException {
        return Sql.list(
                connection,
                """
                select table_id, h.version, h.position, h.committed_at,
                       a.version as archived_version, a.position as archived_position, a.committed_at as archived_at,
                       -- Attached before it had a row, so that all its rows are logged under its root.
                       case when status = 'SUSPENDED' and memory @> '{"empty": true, "definition": {"partition": true}}'
                         then 'CAPTURING' else status end as status
                  from tidemark.table_state left join tidemark.horizon h using (table_id)
                  left join tidemark.archive_horizon a using (table_id)""",
                row -> new State(
                        row.getInt("table_id"),
                        TableStatus.valueOf(row.getString("status")),
                        row.getObject("version") == null ? Mark.ORIGIN : LogSql.mark(row),
                        row.getObject("archived_version") == null
                                ? Mark.ORIGIN
                                : new Mark(
                                        new Position(row.getLong("archived_version"), row.getInt("archived_position")),
                                        Times.micros(Sql.instant(row, "archived_at")))));
    }

    private static Map<Integer, List<TableGaps.Reset>> resets(Connection connection, List<Long> versions)
            throws SQLException {
        var byTable = new HashMap<Integer, List<TableGaps.Reset>>();
        try (var statement = Sql.prepare(connection, """
                select table_id, version, position, committed_at, db_user is null as noticed,
                       convert_from(detail, 'UTF8') as detail,
                       (select convert_from(substring(next.detail for 100), 'LATIN1') ~ '^."command":"(CREATE TABLE|SELECT INTO)'
                          from tidemark.log next
                         where (next.version, next.position) = (reset.version, reset.position + 1)
                           and next.op = 'S' and next.table_id = reset.table_id) as created
                  from tidemark.log reset where op = 'R' and version = any (?) order by version, position""", (Object)
                        versions.stream().mapToLong(Long::longValue).toArray());
                var row = statement.executeQuery()) {
            while (row.next()) {
                var detail = StoredJson.read(row.getString("detail"), JsonNode.class);
                var reason =
                        ResetReason.valueOf(detail.required("reason").asText().toUpperCase(Locale.ROOT));
                Mark entry = LogSql.mark(row);
                boolean lasted = row.getBoolean("noticed")
                        && (reason == ResetReason.CAPTURE_INTERRUPTED || reason == ResetReason.TABLE_REPLACED);
                byTable.computeIfAbsent(row.getInt("table_id"), id -> new ArrayList<>())
                        .add(new TableGaps.Reset(
                                reason,
                                entry,
                                lasted ? lastSealedBefore(connection, entry) : entry.previous(),
                                row.getBoolean("created"),
                                detail.path("columns")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .toList()));
            }
        }
        return byTable;
    }

    /**
     * Without event triggers a reset is logged when its cause is noticed, which is hours later if the service was down.
     * The last round that sealed anything compared the catalogs too, and found nothing.
     */
    private static Mark lastSealedBefore(Connection connection, Mark reset) throws SQLException {
        return Sql.first(connection, """
                        select version, committed_at from tidemark.commit
                         where version < ? and sealed_at < ? order by version desc limit 1""", LogSql::endOfCommit, reset.version(), reset.committedAt())
                .orElse(Mark.ORIGIN)
                .max(ArchivedCommits.lastSealed(connection, reset.version() - 1, reset.committedAt()));
    }
}
