package dev.tidemark.retention;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Gives a day to put a shortened retention right. Watching the PUTs would miss a table that gets another retention by
 * moving to another schema, say. So cleanup notes each table's retention before it purges, and sees any change itself.
 */
@Singleton
public class Graces {
    /** For the retention that was last noted, {@code replacedAt} is now. */
    private record Seen(int tableId, Retention retention, boolean last, Instant replacedAt) {}

    private static final Duration LENGTH = Duration.ofDays(1);

    private final Database database;

    Graces(Database database) {
        this.database = database;
    }

    /** By table id, for the tables that have one. */
    public Map<Integer, Grace> at(Head head) {
        var catalog = head.catalog();
        var longestFirst = Retention.longestFirst(head.checkedAt());
        var graces = new HashMap<Integer, Grace>();
        for (Seen seen : database.autoCommit(Graces::recent)) {
            catalog.byId(seen.tableId()).ifPresent(table -> {
                Grace known = graces.get(table.id());
                Retention longest = known == null ? catalog.retentionOf(table) : known.retention();
                if (longestFirst.compare(seen.retention(), longest) < 0) {
                    graces.put(
                            table.id(),
                            new Grace(seen.retention(), seen.replacedAt().plus(LENGTH)));
                }
            });
        }
        return graces;
    }

    /** Also call it before changing a retention, since cleanup may not have seen the present one yet. */
    public void note(Catalog catalog) {
        Map<Integer, Retention> noted = database.autoCommit(Graces::recent).stream()
                .filter(Seen::last)
                .collect(Collectors.toMap(Seen::tableId, Seen::retention));
        List<Table> changed = catalog.tables().stream()
                .filter(table -> !catalog.retentionOf(table).equals(noted.get(table.id())))
                .toList();
        if (!changed.isEmpty()) {
            database.transaction(connection -> store(connection, catalog, changed));
        }
    }

    private static List<Seen> recent(Connection connection) throws SQLException {
        return Sql.list(
                connection,
                """
                select table_id, retention, replaced_at is null, coalesce(replaced_at, now()) as replaced_at
                  from tidemark.retention_seen where replaced_at is null or replaced_at > now() - ?::interval""",
                row -> new Seen(
                        row.getInt(1),
                        new Retention(row.getString(2)),
                        row.getBoolean(3),
                        Sql.instant(row, "replaced_at")),
                LENGTH.toString());
    }

    /** Replicas take turns on the row of settings. */
    private static int store(Connection connection, Catalog catalog, List<Table> tables) throws SQLException {
        int[] ids = tables.stream().mapToInt(Table::id).toArray();
        return Sql.update(
                connection,
                """
                select from tidemark.settings for no key update;
                delete from tidemark.retention_seen where replaced_at < now() - ?::interval;
                update tidemark.retention_seen set replaced_at = now() where table_id = any (?) and replaced_at is null;
                insert into tidemark.retention_seen select * from unnest(?::integer[], ?::text[])
                on conflict (table_id, retention) do update set replaced_at = null""",
                LENGTH.toString(),
                ids,
                ids,
                tables.stream().map(table -> catalog.retentionOf(table).text()).toArray(String[]::new));
    }
}
