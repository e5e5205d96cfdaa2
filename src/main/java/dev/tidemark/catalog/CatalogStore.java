package dev.tidemark.catalog;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the whole catalog in the caller's snapshot, so that it matches the log as that snapshot sees it. */
@Singleton
public class CatalogStore {
    private final Shapes shapes;

    CatalogStore(Shapes shapes) {
        this.shapes = shapes;
    }

    /**
     * Makes every replica reload once the caller's transaction commits. Call it last: it locks a row that all catalog
     * changes share.
     */
    public static void announceChange(Connection connection) throws SQLException {
        Sql.update(connection, "update tidemark.generation set value = value + 1 where owner = 'catalog'");
    }

    /** The known catalog if it has the generation that the connection sees, and otherwise a new one. */
    public Catalog at(long generation, @Nullable Catalog known, Connection connection) throws SQLException {
        return known != null && known.generation() == generation ? known : load(connection);
    }

    private Catalog load(Connection connection) throws SQLException {
        var tables = Sql.list(connection, """
                select t.id, s.memory -> 'options' as options, t.via_schema, s.shape_id, s.status, s.problem, s.started_version,
                       s.status = 'SUSPENDED' and (s.memory #> '{definition,partition}')::boolean as partition,
                       coalesce(h.version, 0) as horizon, coalesce(h.committed_at, 'epoch') as horizon_at
                  from tidemark.tracked_table t
                  join tidemark.table_state s on s.table_id = t.id
                  left join tidemark.horizon h on h.table_id = t.id
                 order by t.id""", row -> table(connection, row));
        var schemas = TrackedSchemas.allTracked(connection);
        var succession = new Succession(
                Sql.list(
                        connection,
                        "select * from tidemark.former_name where successor_id <> table_id",
                        CatalogStore::predecessor),
                Sql.list(
                        connection,
                        "select * from tidemark.former_name order by version, position",
                        row -> new Succession.FormerName(
                                row.getInt("table_id"), formerName(row), row.getLong("version"))));
        return Sql.one(
                connection,
                """
                select *, (select sum(value) from tidemark.generation) as generation,
                       exists (select from tidemark.former_name where successor_id is null) as vacant
                  from tidemark.settings""",
                row -> new Catalog(
                        row.getLong("generation"),
                        row.getInt("database_id"),
                        new Retention(row.getString("retention")),
                        new ArchiveAfter(row.getString("archive_after")),
                        row.getBoolean("auto_cleanup"),
                        schemas,
                        succession,
                        row.getBoolean("vacant"),
                        tables));
    }

    private Table table(Connection connection, ResultSet row) throws SQLException {
        return new Table(
                row.getInt("id"),
                shapes.byId(connection, row.getInt("shape_id")),
                TableStatus.valueOf(row.getString("status")),
                row.getString("problem"),
                row.getBoolean("partition"),
                StoredJson.read(row.getString("options"), TableOptions.class),
                row.getBoolean("via_schema"),
                row.getLong("started_version"),
                new Horizon(row.getLong("horizon"), Sql.instant(row, "horizon_at")));
    }

    private static TableName formerName(ResultSet row) throws SQLException {
        return new TableName(row.getString("schema_name"), row.getString("table_name"));
    }

    private static Predecessor predecessor(ResultSet row) throws SQLException {
        return new Predecessor(
                row.getInt("table_id"),
                row.getInt("successor_id"),
                formerName(row),
                row.getLong("version"),
                row.getInt("position"),
                Sql.instant(row, "committed_at"),
                row.getBoolean("by_copy"));
    }
}
