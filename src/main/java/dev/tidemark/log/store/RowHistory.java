package dev.tidemark.log.store;

import static dev.tidemark.log.store.LogSql.IN_RANGE;
import static dev.tidemark.log.store.LogSql.OF_ASKED_ROW;
import static dev.tidemark.log.store.LogSql.params;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What happened to rows after one position and up to another, read without their values. */
public record RowHistory(Connection connection, Position after, Position until) {
    /**
     * A row's last change.
     *
     * @param context null also if it is large, since a whole page's contexts are held at once
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record LastChange(
            Position at,
            int shapeId,
            @Nullable Long createdVersion,
            byte @Nullable [] context,
            boolean hasLargeContext) {}

    private static final int SMALL_CONTEXT_BYTES = 256;
    private static final String OF_ROW = "from tidemark.log where " + OF_ASKED_ROW + " and " + IN_RANGE;
    private static final String LAST = "order by row_id desc, version desc, position desc limit 1";

    private static final String LAST_CHANGES = """
            select asked.id, version, position, shape_id,
                   case when op = 'I' then version
                        else (select version %1$s and op = 'I' %2$s) end,
                   case when octet_length(context) <= %3$s then context end, octet_length(context) > %3$s
              from unnest(?::uuid[]) asked (id),
                   lateral (select version, position, shape_id, op, context %1$s %2$s) found""".formatted(OF_ROW, LAST, SMALL_CONTEXT_BYTES);

    /** Rows that have none are left out. */
    public Map<UUID, LastChange> lastChanges(List<UUID> rowIds) throws SQLException {
        return Sql.map(
                connection,
                LAST_CHANGES,
                row -> row.getObject(1, UUID.class),
                row -> new LastChange(
                        LogSql.position(row),
                        row.getInt(4),
                        row.getObject(5, Long.class),
                        row.getBytes(6),
                        row.getBoolean(7)),
                params(after, until, rowIds.toArray(UUID[]::new), after, until));
    }

    /** Where each row's last entry lies, or its last of one operation. Rows that have none are left out. */
    public Map<UUID, Position> lastOfEach(List<UUID> rowIds, @Nullable Op only) throws SQLException {
        var last = new HashMap<UUID, Position>();
        if (rowIds.isEmpty() || !until.isAfter(after)) {
            return last;
        }
        String sql = "select * from unnest(?::uuid[]) asked (id), lateral (select version, position %s %s %s) found"
                .formatted(OF_ROW, only == null ? "" : "and op = '" + (char) only.code() + "'", LAST);
        try (var statement = Sql.prepareBinary(connection, sql, params(rowIds.toArray(UUID[]::new), after, until));
                var rows = statement.executeQuery()) {
            while (rows.next()) {
                last.put((UUID) rows.getObject(1), LogSql.position(rows));
            }
        }
        return last;
    }

    /**
     * The row ids of up to {@code limit} entries of these rows that lie outside a part of the range. For rows that mostly
     * have none, this one scan is cheaper than a probe for each.
     */
    public List<UUID> outside(Position partAfter, Position partUntil, Collection<UUID> rowIds, int limit)
            throws SQLException {
        String sql = """
                select row_id from tidemark.log
                 where row_id = any (?::uuid[]) and row_id is not null and %1$s and not (%1$s)
                 order by row_id, version, position limit ?""".formatted(IN_RANGE);
        var params = params(rowIds.toArray(UUID[]::new), after, until, partAfter, partUntil, limit);
        return Sql.list(connection, sql, row -> (UUID) row.getObject(1), params);
    }

    /** Those of a table's rows that may have changed. If little has, listing it saves a probe for each. */
    public List<UUID> maybeChanged(int tableId, List<UUID> rowIds) throws SQLException {
        int most = rowIds.size() / 2 + 1;
        var changed = Sql.list(
                connection,
                """
                select row_id from tidemark.log where table_id = any (array[?]) and %s
                 order by table_id, version, position limit ?""".formatted(IN_RANGE),
                row -> row.getObject(1, UUID.class),
                params(tableId, after, until, most));
        return changed.size() == most
                ? rowIds
                : rowIds.stream().filter(new HashSet<>(changed)::contains).toList();
    }
}
