package dev.tidemark.log.store;

import dev.tidemark.log.Position;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statement for one scan of a {@link LogQuery}, written so that it takes one index: see {@link LogSql}. */
final class ScanSql {
    /** The two cases of {@link LogSql#between}, for a row {@code w} of {@link TallyWindows#windows}. */
    private static final List<String> IN_WINDOW = List.of("""
            w.after_version = w.until_version
            and version = w.until_version and position > w.after_position and position <= w.until_position""", """
            w.after_version < w.until_version and (version, position) > (w.after_version, w.after_position)
            and (version, position) <= (w.until_version, w.until_position)""");

    /** One descent of the row index for each entry. The offset keeps the planner from making a join of it. */
    private static final String LAST_OF_ROW = """
            not exists (select from tidemark.log later
                         where later.row_id = any (array[log.row_id]) and later.row_id is not null
                           and (later.version, later.position) > (log.version, log.position)
                           and (later.version, later.position) <= (?, ?)
                         order by later.row_id, later.version, later.position offset 0)""";

    private ScanSql() {}

    /**
     * Adds its parameters to {@code params}.
     *
     * @param leading the first column of the index to use, or null for one that starts with the version
     */
    static String of(LogQuery query, @Nullable List<Integer> tableIds, @Nullable String leading, List<Object> params) {
        Sieve sieve = query.sieve();
        // An actor's or a row's own index is the shorter way.
        if (sieve == null || sieve.equals(Sieve.OPEN) || query.actor() != null || query.rowIds() != null) {
            Position after = query.after();
            Position until = query.until();
            Collections.addAll(params, after.version(), after.position(), until.version(), until.position());
            return select(query, tableIds, leading, LogSql.IN_RANGE, params);
        }
        return "select found.* from (%s) w, lateral ((%s offset 0) union all (%s offset 0)) found"
                .formatted(
                        TallyWindows.windows(query, sieve, tableIds, params),
                        select(query, tableIds, leading, IN_WINDOW.get(0), params),
                        select(query, tableIds, leading, IN_WINDOW.get(1), params));
    }

    /** Adds the parameters that follow those of {@code range}. */
    private static String select(
            LogQuery query,
            @Nullable List<Integer> tableIds,
            @Nullable String leading,
            String range,
            List<Object> params) {
        var sql = new StringBuilder("select " + EntryScan.COLUMNS + " from tidemark.log where " + range);
        Sieve sieve = query.sieve();
        sql.append(sieve == null ? " and op <> 'E'" : sieve.onEntries(params));
        if (tableIds != null) {
            sql.append(" and table_id = any (?)");
            params.add(LogStore.array(tableIds));
        }
        if (query.rowIds() != null) {
            sql.append(" and row_id = any (?::uuid[]) and row_id is not null");
            params.add(query.rowIds().toArray(UUID[]::new));
        }
        if (query.actor() != null) {
            sql.append(" and " + LogSql.BY_ACTOR);
            Collections.addAll(params, query.actor(), query.actor());
        }
        if (query.eventsOnly()) {
            sql.append(" and op in ('T', 'S', 'R')");
        }
        if (query.lastOfRows()) {
            sql.append(" and ((version + position) % " + LogQuery.SAMPLE_EVERY + " = 0 or " + LAST_OF_ROW + ")");
            Collections.addAll(params, query.until().version(), query.until().position());
        }
        String direction = query.descending() ? " desc" : "";
        return sql.append(" order by ")
                .append(leading == null ? "" : leading + direction + ", ")
                .append("version" + direction + ", position" + direction)
                .toString();
    }
}
