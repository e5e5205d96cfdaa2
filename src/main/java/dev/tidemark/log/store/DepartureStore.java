package dev.tidemark.log.store;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.log.token.Departure;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds the tables that have left a schema. Each move makes a new catalog, so there is one read per catalog. */
@Singleton
public class DepartureStore {
    private final AsyncCache<Catalog, List<Departure>> cache = Caffeine.newBuilder()
            .weakKeys()
            .executor(task -> Infrastructure.getDefaultWorkerPool().execute(task))
            .buildAsync();
    private final Database database;

    DepartureStore(Database database) {
        this.database = database;
    }

    public CompletableFuture<List<Departure>> at(Head head) {
        return cache.get(
                head.catalog(), catalog -> database.autoCommit(connection -> until(connection, head.version())));
    }

    /** A shape starts at its ddl entry, and those are never purged. */
    public static List<Departure> until(Connection connection, long version) throws SQLException {
        return Sql.list(
                connection,
                """
                select distinct on (s.table_id, s.old_schema)
                       s.table_id, s.old_schema, s.old_name, version, position, l.committed_at
                  from (select id, table_id, version, position, body ->> 'schema' as new_schema,
                               lag(body ->> 'schema') over w as old_schema, lag(body ->> 'name') over w as old_name
                          from tidemark.shape where version <= ?
                        window w as (partition by table_id order by id)) s
                  join tidemark.log l using (version, position)
                 where s.old_schema <> s.new_schema
                 order by s.table_id, s.old_schema, s.id desc""",
                row -> new Departure(
                        row.getInt("table_id"),
                        new TableName(row.getString("old_schema"), row.getString("old_name")),
                        LogSql.mark(row)),
                version);
    }
}
