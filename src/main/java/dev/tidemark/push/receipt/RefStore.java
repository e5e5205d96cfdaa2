package dev.tidemark.push.receipt;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import dev.tidemark.push.step.NewRow;
import dev.tidemark.rows.Pipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The table of the rows that devices have named with a ref. */
public final class RefStore {
    private RefStore() {}

    public static List<Map.Entry<UUID, NewRow>> find(Connection connection, Collection<UUID> ids) throws SQLException {
        return Sql.list(
                connection,
                "select id, new_row from tidemark.push_ref where id = any (?)",
                row -> Map.entry(row.getObject(1, UUID.class), StoredJson.read(row.getString(2), NewRow.class)),
                (Object) ids.toArray(UUID[]::new));
    }

    public static void add(Pipeline pipeline, UUID id, UUID rowId, NewRow row) throws SQLException {
        pipeline.execute(
                "insert into tidemark.push_ref (id, row_id, new_row) values (?, ?, ?)",
                id,
                rowId,
                StoredJson.write(row));
    }

    static void erase(Connection connection, Set<UUID> rowIds) throws SQLException {
        Sql.update(connection, "delete from tidemark.push_ref where row_id = any (?)", (Object)
                rowIds.toArray(UUID[]::new));
    }

    /**
     * Among the refs that follow an id, deletes the old ones.
     *
     * @return the last id looked at; empty at the end of the table
     */
    static Optional<UUID> sweep(Connection connection, UUID after, Instant appliedBefore) throws SQLException {
        return Sql.first(connection, """
                with batch as (
                  select id, applied_at < ? as old from tidemark.push_ref where id > ? order by id limit 10000),
                deleted as (
                  delete from tidemark.push_ref where id = any (array(select id from batch where old)))
                select id from batch order by id desc limit 1""", row -> row.getObject(1, UUID.class), appliedBefore, after);
    }
}
