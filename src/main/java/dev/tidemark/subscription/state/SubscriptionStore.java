package dev.tidemark.subscription.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.db.Sql;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Reads subscriptions, and writes what admins decide about them. */
@Singleton
public class SubscriptionStore {
    /** Promotion starts a timeline, which a checkpoint records only later. */
    static final String TIMELINE =
            "greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline)";

    private final ObjectMapper json;

    SubscriptionStore(ObjectMapper json) {
        this.json = json;
    }

    public List<Subscription> all(Connection connection) throws SQLException {
        return Sql.list(connection, "select * from tidemark.subscription order by name", this::read);
    }

    public Optional<Subscription> find(Connection connection, String name) throws SQLException {
        return Sql.first(connection, "select * from tidemark.subscription where name = ?", this::read, name);
    }

    public Subscription require(Connection connection, String name) throws SQLException {
        return find(connection, name)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.NOT_FOUND,
                        "There is no subscription named " + name + ".",
                        "GET /v1/subscriptions lists them."));
    }

    /** Keeps others from changing it until the transaction ends. */
    public Subscription lock(Connection connection, String name) throws SQLException {
        Sql.update(connection, "select from tidemark.subscription where name = ? for update", name);
        return require(connection, name);
    }

    public long count(Connection connection) throws SQLException {
        return Sql.one(connection, "select count(*) from tidemark.subscription", row -> row.getLong(1));
    }

    /** False if the name is taken. */
    public boolean insert(Connection connection, Subscription added) throws SQLException {
        return 1
                == Sql.update(
                        connection,
                        """
                insert into tidemark.subscription (id, name, definition, secrets, named_at, pushed, bookmark, home, timeline)
                values (?, ?, ?, ?, ?, ?, ?, tidemark.home(), %s) on conflict (name) do nothing""".formatted(TIMELINE),
                        added.id(),
                        added.name(),
                        write(added.definition()),
                        write(added.secrets()),
                        added.namedAt(),
                        added.definition().pushes(),
                        added.bookmark().toString());
    }

    public void redefine(Connection connection, UUID id, Subscription changed, Bookmark bookmark) throws SQLException {
        Sql.update(
                connection,
                """
                update tidemark.subscription
                   set definition = ?, secrets = ?, named_at = ?, pushed = ?, bookmark = ?, retrying = false, revision = revision + 1
                 where id = ?""",
                write(changed.definition()),
                write(changed.secrets()),
                changed.namedAt(),
                changed.definition().pushes(),
                bookmark.toString(),
                id);
    }

    public void setSecrets(Connection connection, UUID id, OutletSecrets secrets) throws SQLException {
        Sql.update(
                connection,
                "update tidemark.subscription set secrets = ?, revision = revision + 1 where id = ?",
                write(secrets),
                id);
    }

    public void pause(Connection connection, UUID id) throws SQLException {
        Sql.update(
                connection, "update tidemark.subscription set paused = true, revision = revision + 1 where id = ?", id);
    }

    /** Also clears what went wrong, which the admin has now seen. */
    public void restart(Connection connection, UUID id, Bookmark bookmark, boolean paused) throws SQLException {
        Sql.update(connection, """
                update tidemark.subscription
                   set bookmark = ?, paused = ?, retrying = false, failed = false, incomplete = false, gaps = '[]', revision = revision + 1
                 where id = ?""", bookmark.toString(), paused, id);
    }

    public void delete(Connection connection, UUID id) throws SQLException {
        Sql.update(connection, "delete from tidemark.subscription where id = ?", id);
    }

    /** Whether two definitions would be stored alike. Their trees may hold one number as different types. */
    public boolean isSame(SubscriptionDefinition one, SubscriptionDefinition other) {
        return write(one).equals(write(other));
    }

    String write(Object value) {
        try {
            return json.writeValueAsString(value);
        } catch (JsonProcessingException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }

    private Subscription read(ResultSet row) throws SQLException {
        try {
            String error = row.getString("last_error");
            return new Subscription(
                    row.getObject("id", UUID.class),
                    row.getString("name"),
                    json.readValue(row.getString("definition"), SubscriptionDefinition.class),
                    json.readValue(row.getString("secrets"), OutletSecrets.class),
                    row.getLong("named_at"),
                    row.getLong("revision"),
                    Bookmark.of(Token.parse("bookmark", row.getString("bookmark"))),
                    row.getObject("delivered_at") == null ? null : Sql.instant(row, "delivered_at"),
                    row.getBoolean("paused"),
                    row.getBoolean("retrying"),
                    row.getBoolean("failed"),
                    row.getBoolean("incomplete"),
                    List.of(json.readValue(row.getString("gaps"), NamedGap[].class)),
                    error == null ? null : json.readValue(error, SubscriptionError.class));
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
