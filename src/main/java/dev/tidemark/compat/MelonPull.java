package dev.tidemark.compat;

import dev.tidemark.auth.Caller;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.pull.Sync;
import dev.tidemark.sync.pull.SyncItem;
import dev.tidemark.sync.pull.SyncPage;
import dev.tidemark.sync.view.SyncRequest;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** WatermelonDB's pull: a whole turn of the sync loop in one answer. */
@Singleton
class MelonPull {
    record Answer(MelonChanges changes, long timestamp) {}

    private record Gathered(MelonChanges changes, String token) {}

    private static final int PAGE_ITEMS = 5_000;

    private final Sync sync;
    private final MelonPositionStore positions;
    private final Semaphore memory = new Semaphore(MelonChanges.MAX_BYTES);

    MelonPull(Sync sync, MelonPositionStore positions) {
        this.sync = sync;
        this.positions = positions;
    }

    /**
     * The caller closes the answer's changes.
     *
     * @param lastPulledAt null to get everything
     * @param tableNames the tables that the client may hold rows of
     */
    Answer pull(
            Caller caller,
            SyncCollection collection,
            Params params,
            List<String> tableNames,
            @Nullable Long lastPulledAt,
            MelonValues values) {
        String since = lastPulledAt == null
                ? null
                : positions.token(caller, collection, lastPulledAt).orElse(null);
        var request = request(caller, collection, params);
        var delta = Optional.ofNullable(since)
                .flatMap(token -> Positions.unlessLost(() -> gather(request, token, List.of(), values)));
        var gathered = delta.orElseGet(() -> gather(request, null, tableNames, values));
        var changes = gathered.changes();
        if (lastPulledAt != null && delta.isPresent() && changes.isEmpty()) {
            if (!gathered.token().equals(since)) {
                positions.advance(lastPulledAt, gathered.token());
            }
            return new Answer(changes, lastPulledAt);
        }
        try {
            return new Answer(
                    changes, positions.add(caller, collection, gathered.token(), since == null ? null : lastPulledAt));
        } catch (RuntimeException failure) {
            changes.close();
            throw failure;
        }
    }

    /** @param params null to keep those of the last pull */
    static SyncRequest request(Caller caller, SyncCollection collection, @Nullable Params params) {
        return SyncRequest.ofCollection(caller, collection.name(), params, null, PAGE_ITEMS);
    }

    /** Runs the sync loop to its end, and returns the token there. */
    String follow(SyncRequest request, @Nullable String since, Consumer<SyncItem> each) {

        SyncPage page;
        String token = since;
        do {
            page = sync.pull(request, token);
            page.items().forEach(each);
            token = page.next();
        } while (page.hasMore());
        return token;
    }

    private Gathered gather(SyncRequest request, @Nullable String since, List<String> replaced, MelonValues values) {
        var changes = new MelonChanges(memory, values);
        try {
            replaced.forEach(changes::replace);
            return new Gathered(changes, follow(request, since, changes::add));
        } catch (RuntimeException failure) {
            changes.close();
            throw failure;
        }
    }
}
