package dev.tidemark.log.search;

import dev.tidemark.log.Entries;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.ArchiveQuery;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;

/** Reads the entries of many rows in log order. The index by row has them row by row, so their positions are sorted. */
public final class RowSetScan {
    private RowSetScan() {}

    /** Takes the range and the direction of the query. The further positions are those of entries without a row id. */
    public static Entries open(
            LogStore log, Connection connection, LogQuery range, Collection<UUID> rowIds, Collection<Position> further)
            throws SQLException {
        if (rowIds.size() == 1 && further.isEmpty()) {
            return log.open(connection, range.ofRows(List.copyOf(rowIds)));
        }
        String sql = """
                select entry.*
                  from (select version, position
                          from (select found.*
                                  from unnest(?::uuid[]) asked (id),
                                       lateral (select version, position from tidemark.log where %1$s and %2$s
                                                 order by row_id, version, position offset 0) found
                                union all
                                select * from unnest(?::bigint[], ?::integer[]) given (version, position) where %2$s) each
                         order by version %3$s, position %3$s offset 0) place (v, p),
                       lateral (select %4$s from tidemark.log where (version, position) = (place.v, place.p) offset 0) entry""".formatted(
                        LogSql.OF_ASKED_ROW, LogSql.IN_RANGE, range.descending() ? "desc" : "asc", LogStore.COLUMNS);
        var inDatabase = log.open(
                connection,
                sql,
                LogSql.params(
                        rowIds.toArray(UUID[]::new),
                        range.after(),
                        range.until(),
                        further.stream().mapToLong(Position::version).toArray(),
                        further.stream().mapToInt(Position::position).toArray(),
                        range.after(),
                        range.until()));
        var archived =
                ArchiveQuery.of(range.tableIds(), range.after(), range.until()).inOrder(range.descending());
        var rows = new HashSet<>(rowIds);
        var places = new HashSet<>(further);
        return log.withArchived(
                connection,
                further.isEmpty()
                        ? archived.ofRows(rows)
                        : archived.having(entry -> rows.contains(entry.rowId()) || places.contains(entry.at())),
                inDatabase);
    }
}
