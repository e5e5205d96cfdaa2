package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The entries that tell copies downstream what an erasure took. They name entries by their place, and hold no key. */
final class ErasureEntries {
    /** An entry, and all that it has lost by now. */
    record Target(long version, int position, Set<String> erased) {}

    static final int TARGETS_PER_ENTRY = 1000;

    private ErasureEntries() {}

    /** For archived entries, which are not in the log to be looked up. It takes those that it lists off the list. */
    static void announce(Connection connection, long link, int tableId, List<Target> targets) throws SQLException {
        while (!targets.isEmpty()) {
            var some = targets.subList(0, Math.min(targets.size(), TARGETS_PER_ENTRY));
            Sql.update(
                    connection,
                    "select tidemark.note(?, 'ERASE', ?::jsonb)",
                    tableId,
                    StoredJson.write(Map.of("erasure", link, "targets", some)));
            some.clear();
        }
    }

    /** Only the sealer numbers entries, so these go through the intake, and commit with the erasure or not at all. */
    static void announce(Connection connection, long link) throws SQLException {
        Sql.update(connection, """
                select tidemark.note(table_id, 'ERASE', jsonb_build_object('erasure', ?::bigint, 'targets', targets))
                  from (select table_id, min(place) as first, jsonb_agg(target order by place) as targets
                          from (select table_id, row_number() over (order by version, position) - 1 as place,
                                       jsonb_build_object('version', version, 'position', position,
                                                          'erased', convert_from(erased, 'UTF8')::jsonb) as target
                                  from (select distinct version, position from tidemark.chain_redaction where link = ?) r,
                                       lateral (select table_id, erased from tidemark.log
                                                 where version = r.version and position = r.position offset 0) l) listed
                         group by table_id, place / %s order by first) batch""".formatted(TARGETS_PER_ENTRY), link, link);
    }
}
