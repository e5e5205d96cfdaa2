package dev.tidemark.auth;

import dev.tidemark.db.Database;
import dev.tidemark.db.FallingAsleep;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.quarkus.panache.common.Sort;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The stored keys, and this replica's knowledge of which of them were revoked. */
@Singleton
public class ApiKeys {
    private static final Logger LOG = Logger.getLogger(ApiKeys.class);
    private static final long RECHECK_MILLIS = 500;

    private final Database database;
    private final AdminEvents events;
    private final Set<UUID> inUse = ConcurrentHashMap.newKeySet();
    private final Set<UUID> revoked = ConcurrentHashMap.newKeySet();
    /** Quarkus's scheduler ticks once a second, which is too coarse. */
    private final ScheduledExecutorService rechecks =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "key-recheck"));

    ApiKeys(Database database, AdminEvents events) {
        this.database = database;
        this.events = events;
    }

    /** The names in the request mean the tables that have them at {@code version}, the newest of the log. */
    public ApiKey create(Caller admin, KeyRequest request, long version, @Nullable Instant expiresAt) {
        var secret = Secrets.newKey();
        var key = StoredKey.of(request, secret, version, expiresAt);
        return database.catalogTransaction(connection -> {
            key.persist();
            events.record(connection, admin, "key.create", key.id.toString(), key.describe(key.tables, null));
            return key.describe(key.tables, secret);
        });
    }

    public List<ApiKey> list(Function<Caller, List<String>> presentTableNames) {
        return database.catalogTransaction(connection ->
                StoredKey.<StoredKey>list("sessionEndsAt is null", Sort.by("createdAt")).stream()
                        .map(key -> key.describe(presentTableNames.apply(key.toCaller()), null))
                        .toList());
    }

    public void revoke(Caller admin, UUID id) {
        database.catalogTransaction(connection -> {
            if (StoredKey.delete("id", id) == 0) {
                throw new ApiException(
                        ErrorCode.NOT_FOUND, "No key has the id " + id + ".", "GET /v1/keys lists them.");
            }
            events.record(connection, admin, "key.revoke", id.toString(), null);
            return id;
        });
        noteRevoked(id);
    }

    /** Takes effect on this replica without waiting for the next check. */
    void noteRevoked(UUID id) {
        revoked.add(id);
    }

    Optional<Caller> find(String secret) {
        if (!secret.startsWith(Secrets.KEY_PREFIX) && !Secrets.isSession(secret)) {
            return Optional.empty();
        }
        return database.catalogTransaction(connection -> StoredKey.find("secretHash", Secrets.hash(secret))
                .<StoredKey>firstResultOptional()
                .map(key -> {
                    inUse.add(key.id);
                    return key.toCaller();
                }));
    }

    boolean isRevoked(UUID id) {
        return revoked.contains(id);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures and ends with the executor.
    void start(@Observes StartupEvent event) {
        rechecks.scheduleWithFixedDelay(this::noticeRevocations, RECHECK_MILLIS, RECHECK_MILLIS, TimeUnit.MILLISECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        rechecks.shutdownNow();
    }

    /** {@link Credentials} forgets these keys too, so each is looked up again before its next use. */
    void stopWatching(@Observes FallingAsleep event) {
        inUse.clear();
    }

    private void noticeRevocations() {
        if (inUse.isEmpty()) {
            return;
        }
        try {
            // On the sealing pool, so that a key which floods the request pool can still be revoked.
            var gone = database.sealing(connection -> Sql.list(
                    connection,
                    "select unnest(?::uuid[]) except select id from tidemark.api_key",
                    row -> row.getObject(1, UUID.class),
                    (Object) inUse.toArray(UUID[]::new)));
            revoked.addAll(gone);
            gone.forEach(inUse::remove);
        } catch (RuntimeException | Error failure) {
            // The executor would never run a task again that has thrown.
            LOG.debug("Could not check for revoked keys", failure);
        }
    }
}
