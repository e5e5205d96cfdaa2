package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;

/** Takes an erased column's name out of the tallies where no entry lists it as changed any more. */
public final class TallyRedaction {
    private TallyRedaction() {}

    /** The search of a stretch ends at the first entry that still has the name. */
    public static void run(Connection connection, int tableId, long link, Set<String> erased) throws SQLException {
        // A tally that is being made from the old entries ends first, and the next one waits for this transaction.
        Sql.execute(connection, "select from tidemark.tally_progress for update");
        String[] names = erased.toArray(String[]::new);
        Sql.update(connection, """
                update tidemark.tally t
                   set changed = array(
                         select name from unnest(t.changed) name
                          where name <> all (?::text[]) or (
                            select true from tidemark.log l
                             where l.version between t.first_version and t.last_version and l.shape_id = t.shape_id
                               and jsonb_exists(convert_from(l.changed, 'UTF8')::jsonb, name)
                             order by l.version, l.position limit 1))
                 where table_id = ? and changed && ?::text[] and last_version = any (array(
                         select (select min(last_version) from tidemark.tally where table_id = ? and last_version >= version)
                           from tidemark.chain_redaction where link = ?))""", names, tableId, names, tableId, link);
    }
}
