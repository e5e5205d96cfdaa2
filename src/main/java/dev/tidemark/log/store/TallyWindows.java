package dev.tidemark.log.store;

import dev.tidemark.log.Position;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Narrows a scan to the stretches of the log whose rows in {@code tidemark.tally} show a wanted change. */
final class TallyWindows {
    private TallyWindows() {}

    /**
     * A query for the parts of the range that can hold what the sieve wants, in the range's direction: the stretches
     * whose tallies say so, and all that is not tallied yet. Each is {@code (after_version, after_position,
     * until_version, until_position)}. It adds its parameters to {@code params}.
     */
    static String windows(LogQuery range, Sieve sieve, @Nullable List<Integer> tableIds, List<Object> params) {
        Position after = range.after();
        Position until = range.until();
        Collections.addAll(params, after.version(), after.position(), until.version(), until.position());
        String tallied = tallied(range, sieve, tableIds, params);
        String rest = "select version + 1, 0, 9223372036854775807, 0 from tidemark.tally_progress";
        return """
                select greatest(first_version, after_version) as after_version,
                       case when (first_version, first_position) > (after_version, after_position)
                            then first_position - 1 else after_position end as after_position,
                       least(last_version, until_version) as until_version,
                       case when (last_version, last_position) < (until_version, until_position)
                            then last_position else until_position end as until_position
                  from (values (?::bigint, ?::integer, ?::bigint, ?::integer))
                         asked (after_version, after_position, until_version, until_position),
                       ((%s) union all (%s)) stretch (first_version, first_position, last_version, last_position)
                offset 0""".formatted(range.descending() ? rest : tallied, range.descending() ? tallied : rest);
    }

    private static String tallied(LogQuery range, Sieve sieve, @Nullable List<Integer> tableIds, List<Object> params) {
        boolean oneTable = tableIds != null && tableIds.size() == 1;
        var sql = new StringBuilder("""
                select min(first_version), min(first_position), max(last_version), max(last_position)
                  from tidemark.tally where last_version >= ? and first_version <= ?""");
        Collections.addAll(params, range.after().version(), range.until().version());
        sql.append(sieve.onTallies(params));
        if (tableIds != null) {
            sql.append(" and table_id = any (?)");
            params.add(LogStore.array(tableIds));
        }
        if (!oneTable) {
            sql.append(" and first_version >= (select coalesce(max(first_version), 0) from tidemark.tally"
                    + " where first_version <= ?)");
            params.add(range.after().version());
        }
        // Stretches do not overlap, so either end gives their order. These are the two indexes.
        List<String> order = oneTable ? List.of("table_id", "last_version") : List.of("first_version");
        String direction = range.descending() ? " desc" : "";
        return sql + " group by " + String.join(", ", order) + " order by " + String.join(direction + ", ", order)
                + direction;
    }
}
