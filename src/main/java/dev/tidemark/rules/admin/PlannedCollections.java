package dev.tidemark.rules.admin;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.admin.PlannedCollectionStore.Planned;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Saves each planned collection as soon as all that it names exists. */
@Singleton
class PlannedCollections {
    private static final Logger LOG = Logger.getLogger(PlannedCollections.class);

    /** A new table or column changes the catalog, but a new role or function does not. */
    private static final int RUNS_BETWEEN_TRIES = 5;

    private final Database database;
    private final Sealer sealer;
    private final CollectionAdmin admin;
    private final DeclaredCollections declared;
    private final Map<String, String> reported = new HashMap<>();
    private List<Planned> waiting = List.of();
    private long triedGeneration = -1;
    private long runs;

    PlannedCollections(Database database, Sealer sealer, CollectionAdmin admin, DeclaredCollections declared) {
        this.database = database;
        this.sealer = sealer;
        this.admin = admin;
        this.declared = declared;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void run() {
        long generation =
                sealer.latest().map(head -> head.catalog().generation()).orElse(triedGeneration);
        if (generation == triedGeneration && (waiting.isEmpty() || ++runs % RUNS_BETWEEN_TRIES != 0)) {
            return;
        }
        try {
            waiting = database.autoCommit(PlannedCollectionStore::all);
            triedGeneration = generation;
        } catch (DatabaseException failure) {
            LOG.debug("Could not look for planned collections", failure);
            return;
        }
        waiting.forEach(this::tryToSave);
    }

    private void tryToSave(Planned planned) {
        try {
            Head head = sealer.awaitFresh();
            database.catalogTransaction(connection -> {
                CollectionAdmin.lock(connection);
                // Another replica may have saved it, or an admin replaced it.
                if (PlannedCollectionStore.all(connection).contains(planned)) {
                    var caller = Caller.admin(planned.askedBy());
                    var checked = admin.check(connection, caller, head.catalog(), declared.requestOf(planned));
                    admin.store(connection, caller, planned.name(), checked, head.version());
                    CollectionAdmin.requireGuardedMemberships(connection, checked.catalog());
                }
                return planned;
            });
            reported.remove(planned.name());
        } catch (ApiException refusal) {
            String why = refusal.problem().detail();
            boolean expected = refusal instanceof MissingNameException || refusal.code() == ErrorCode.UNAVAILABLE;
            if (!expected && !why.equals(reported.put(planned.name(), why))) {
                LOG.warnf("The planned collection %s cannot be saved. %s", planned.name(), why);
            }
        }
    }
}
