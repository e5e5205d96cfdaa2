package dev.tidemark.compat;

import dev.tidemark.auth.Caller;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.rules.SyncCollection;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Maps WatermelonDB's timestamps to sync tokens. A client whose position is gone gets everything again. */
@Singleton
class MelonPositionStore {
    private final Database database;

    MelonPositionStore(Database database) {
        this.database = database;
    }

    Optional<String> token(Caller caller, SyncCollection collection, long stamp) {
        return database.autoCommit(connection -> Sql.first(
                connection,
                "select token from tidemark.watermelon_position where stamp = ? and owner = ?",
                row -> row.getString(1),
                stamp,
                owner(caller, collection)));
    }

    /** Moves a position over commits that brought its client nothing, so that polling adds no rows. */
    void advance(long stamp, String token) {
        database.autoCommit(connection -> Sql.update(
                connection,
                "update tidemark.watermelon_position set token = ?, used_at = now() where stamp = ?",
                token,
                stamp));
    }

    /** @param previous the position that the client pulled from, which stays in case this answer is lost */
    long add(Caller caller, SyncCollection collection, String token, @Nullable Long previous) {
        Optional<Long> stamp;
        do {
            stamp = database.autoCommit(connection -> Sql.first(
                    connection, """
                    with passed as (
                      delete from tidemark.watermelon_position
                       where stamp = (select previous from tidemark.watermelon_position where stamp = ?::bigint))
                    insert into tidemark.watermelon_position (stamp, owner, token, previous)
                    values (extract(epoch from clock_timestamp()) * 1000000, ?, ?, ?::bigint)
                    on conflict do nothing returning stamp""", row -> row.getLong(1), previous, owner(caller, collection), token, previous));
        } while (stamp.isEmpty());
        return stamp.get();
    }

    @Scheduled(every = "24h", delayed = "15m")
    void forgetUnused() {
        database.autoCommit(connection -> Sql.update(
                connection, "delete from tidemark.watermelon_position where used_at < now() - interval '90 days'"));
    }

    private static String owner(Caller caller, SyncCollection collection) {
        return collection.id() + " " + caller;
    }
}
