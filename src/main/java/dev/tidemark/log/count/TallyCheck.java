package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The last pass of a verification: counts the verified entries again. Past states and filters find entries through the
 * tallies, so a false one hides them as well as deleting them would.
 */
public final class TallyCheck {
    // Each stretch also answers for the gap before it, and an empty last one for the gap up to the progress. A stretch
    // that a purge cut into still counts what went, and ddl entries may have lost their commits before being tallied.
    private static final String FIRST_MISMATCH = """
            with stretch as (
              select *, lag(last_version, 1, 0::bigint) over (order by first_version, last_version) as previous
                from (select first_version, last_version from tidemark.tally
                      union
                      select version + 1, version from tidemark.tally_progress) bounds)
            select last_version from stretch s
             where first_version <= previous or last_version > (select version from tidemark.tally_progress) or exists (
               select from (%s) counted
                 full join (select * from tidemark.tally
                             where first_version = s.first_version and last_version = s.last_version) t using (table_id, shape_id, op)
                 left join tidemark.database_horizon h using (table_id)
                where op <> 'S' and (
                  counted.oldest < s.first_version or counted.first_at < t.first_at or counted.last_at > t.last_at
                  or counted.entries > 0 and (counted.first_position >= t.first_position
                                              and counted.last_position <= t.last_position
                                              and counted.changed <@ t.changed) is not true
                  or case when coalesce(h.version, 0) < s.first_version
                          then (counted.entries, counted.first_position) is distinct from (t.entries, t.first_position)
                          else t.entries is null end))
             order by 1 limit 1""".formatted(Tallies.sumUp("""
            l.version > s.previous and l.version <= s.last_version
            and not exists (select from tidemark.database_horizon h where h.table_id = l.table_id and h.version >= l.version)"""));

    private TallyCheck() {}

    /** The last version of the first stretch whose tally is false. */
    public static Optional<Long> firstMismatch(Connection connection) throws SQLException {
        LogStore.useIndexes(connection);
        return Sql.first(connection, FIRST_MISMATCH, row -> row.getLong(1));
    }
}
