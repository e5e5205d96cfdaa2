package dev.tidemark.log.count;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** How much room the log takes. */
public final class LogSize {
    /** An estimate of what one table has in the log. */
    public record Share(long entries, long bytes) {
        public static final Share NONE = new Share(0, 0);
    }

    /** An entry's row header, its columns of fixed size, and its three index entries. */
    private static final int BYTES_BESIDE_VALUES = 220;

    /**
     * Reads about 2,000 pages of the log and 1,000 index entries a table, however large the log is. Sharing out the
     * file's size would be simpler, but after a purge most of the file is free space that belongs to no table.
     */
    private static final String SHARES = """
            with share as (
              select least(1, 2000 * 8192.0 / greatest(pg_relation_size('tidemark.log'), 1)) as sampled
            ), sample as (
              select table_id, count(*) / (select sampled from share) as entries,
                     avg(coalesce(pg_column_size(key), 0) + coalesce(pg_column_size(changed), 0)
                         + coalesce(pg_column_size(before), 0) + coalesce(pg_column_size(after), 0)
                         + coalesce(pg_column_size(detail), 0) + coalesce(pg_column_size(actor), 0)
                         + coalesce(pg_column_size(context), 0)) as value_bytes
                from tidemark.log tablesample system (100 * (select sampled from share)) group by table_id)
            select table_id, known.entries, (known.entries * (? + coalesce(value_bytes, 0)))::int8
                   + (select coalesce(sum(pg_column_size(value)), 0) from tidemark.log_value where table_id = asked.table_id)
              from unnest(?::integer[]) asked (table_id) left join sample using (table_id),
                   lateral (select greatest(sample.entries, count(*))::int8 as entries
                              from (select from tidemark.log where table_id = asked.table_id
                                     order by version, position limit 1000) first) known""";

    private LogSize() {}

    /** By table id. */
    public static Map<Integer, Share> ofTables(Connection connection, int[] tableIds) throws SQLException {
        return Sql.map(
                connection,
                SHARES,
                row -> row.getInt(1),
                row -> new Share(row.getLong(2), row.getLong(3)),
                BYTES_BESIDE_VALUES,
                tableIds);
    }

    /** With its indexes, its commits, its large values and its free space. */
    public static long onDisk(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                "select pg_total_relation_size('tidemark.log') + pg_total_relation_size('tidemark.commit')"
                        + " + pg_total_relation_size('tidemark.log_value')",
                row -> row.getLong(1));
    }
}
