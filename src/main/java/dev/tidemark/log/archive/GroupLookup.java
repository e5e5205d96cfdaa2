package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import dev.tidemark.log.archive.file.Terms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Finds the row groups that may hold a query's entries, from the database alone. */
final class GroupLookup {
    private static final String OVERLAPS =
            "(last_version, last_position) > (?, ?) and (first_version, first_position) <= (?, ?)";

    private static final String HAS_TERM = """
             and exists (select from unnest(?::integer[], ?::bigint[]) term (place, bits)
                          where ('x' || encode(substring(terms from place % (octet_length(terms) / 8) * 8 + 1 for 8), 'hex'))
                                  ::bit(64)::bigint & bits = bits)""";

    /** Files do not overlap, so the first that ends after the range is the last that can begin in it. */
    private static final String GROUPS = """
            select found.*
              from unnest(?::integer[]) asked (id),
                   lateral (select * from (select %1$s from tidemark.archive_file
                                            where table_id = asked.id and %3$s
                                              and last_version <= coalesce(
                                                    (select min(last_version) from tidemark.archive_file
                                                      where table_id = asked.id and last_version > ?), 9223372036854775807)
                                            order by last_version %4$s, last_position %4$s offset 0) f,
                                   lateral (select %2$s from tidemark.archive_group where file_id = f.id and %3$s
                                             order by ordinal %4$s offset 0) g
                             limit ?) found""";

    private GroupLookup() {}

    /** Those of the query's tables that have archived entries after its start. Mostly none has, and this is all that runs. */
    static List<Integer> tables(Connection connection, ArchiveQuery query) throws SQLException {
        var asked = query.tableIds();
        if (!query.until().isAfter(query.after()) || (asked != null && asked.isEmpty())) {
            return List.of();
        }
        return Sql.list(
                connection,
                """
                select table_id from tidemark.archive_horizon
                 where (version, position) > (?, ?) and (? or table_id = any (?::integer[]))""",
                row -> row.getInt(1),
                query.after().version(),
                query.after().position(),
                asked == null,
                asked == null ? new Integer[0] : asked.toArray(Integer[]::new));
    }

    /** Table by table, the first so many of each in the query's direction. */
    static List<StoredGroup> groups(Connection connection, List<Integer> tableIds, ArchiveQuery query, int limit)
            throws SQLException {
        if (tableIds.isEmpty()) {
            return List.of();
        }
        var condition = new ArrayList<Object>(List.of(
                query.after().version(),
                query.after().position(),
                query.until().version(),
                query.until().position()));
        for (long[] anyOf : query.terms()) {
            condition.add(LongStream.of(anyOf).mapToInt(Terms::place).toArray());
            condition.add(LongStream.of(anyOf).map(Terms::bits).toArray());
        }
        var params = new ArrayList<Object>();
        params.add(tableIds.toArray(Integer[]::new));
        params.addAll(condition);
        params.add(query.until().version());
        params.addAll(condition);
        params.add(limit);
        String sql = GROUPS.formatted(
                StoredFile.COLUMNS,
                StoredGroup.COLUMNS,
                OVERLAPS + HAS_TERM.repeat(query.terms().size()),
                query.descending() ? "desc" : "asc");
        return Sql.list(connection, sql, row -> StoredGroup.read(StoredFile.read(row), row), params.toArray());
    }
}
