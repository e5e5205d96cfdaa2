package dev.tidemark.audit.past;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the log says of rows on either side of a moment, read without their values. */
final class RowHistoryStore {
    /**
     * A row's last change up to the moment.
     *
     * @param context null also if it is large, since a whole page's contexts are held at once
     */
    @SuppressWarnings("ArrayRecordComponent")
    record LastChange(
            Position at,
            int shapeId,
            @Nullable Long createdVersion,
            byte @Nullable [] context,
            boolean hasLargeContext) {}

    private static final int SMALL_CONTEXT_BYTES = 256;

    private static final String BEFORE_MOMENT = """
            from tidemark.log where row_id = any (array[asked.id]) and row_id is not null
               and (version, position) > (?, ?) and (version, position) <= (?, ?)""";

    private static final String LAST_CHANGES = """
            select asked.id, version, position, shape_id,
                   case when op = 'I' then version
                        else (select version %1$s and op = 'I' %2$s) end,
                   case when octet_length(context) <= %3$s then context end, octet_length(context) > %3$s
              from unnest(?::uuid[]) asked (id),
                   lateral (select version, position, shape_id, op, context %1$s %2$s) found""".formatted(
                    BEFORE_MOMENT, "order by row_id desc, version desc, position desc limit 1", SMALL_CONTEXT_BYTES);

    private RowHistoryStore() {}

    /** Rows whose last change lies beyond history are left out. */
    static Map<UUID, LastChange> lastChanges(Connection connection, Moment moment, List<UUID> rowIds)
            throws SQLException {
        Position floor = moment.floor;
        Position at = moment.at;
        var found = new HashMap<UUID, LastChange>();
        try (var statement = Sql.prepare(
                        connection,
                        LAST_CHANGES,
                        floor.version(),
                        floor.position(),
                        at.version(),
                        at.position(),
                        rowIds.toArray(UUID[]::new),
                        floor.version(),
                        floor.position(),
                        at.version(),
                        at.position());
                var row = statement.executeQuery()) {
            while (row.next()) {
                found.put(
                        row.getObject(1, UUID.class),
                        new LastChange(
                                new Position(row.getLong(2), row.getInt(3)),
                                row.getInt(4),
                                row.getObject(5, Long.class),
                                row.getBytes(6),
                                row.getBoolean(7)));
            }
        }
        return found;
    }

    /** Those of the rows that may have changed after the moment. If little has, listing it saves a probe for each. */
    static List<UUID> maybeChangedSince(Connection connection, Moment moment, List<UUID> rowIds) throws SQLException {
        if (moment.liveOnly) {
            return List.of();
        }
        int most = rowIds.size() / 2 + 1;
        var changed = Sql.list(
                connection,
                """
                select row_id from tidemark.log
                 where table_id = any (array[?]) and (version, position) > (?, ?) and version <= ?
                 order by table_id, version, position limit ?""",
                row -> row.getObject(1, UUID.class),
                moment.table.id(),
                moment.at.version(),
                moment.at.position(),
                moment.head.version(),
                most);
        return changed.size() == most
                ? rowIds
                : rowIds.stream().filter(new HashSet<>(changed)::contains).toList();
    }
}
