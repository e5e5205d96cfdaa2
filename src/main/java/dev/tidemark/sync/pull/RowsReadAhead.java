package dev.tidemark.sync.pull;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.token.Scope;
import dev.tidemark.problem.ApiException;
import dev.tidemark.sync.token.Pass;
import dev.tidemark.sync.token.Phase;
import dev.tidemark.sync.view.TableView;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rows that a load or a sweep has read beyond its page for its next pages, which then need no transaction of their
 * own. Any state since the pass's base will do, because the log has whatever was written since.
 */
@Singleton
public class RowsReadAhead {
    /**
     * Where a scan stands, with all that its query depends on. An erasure starts a new epoch.
     *
     * @param pass of a load, without the target, which the load moves
     */
    record Place(Epoch epoch, Scope scope, long fingerprint, boolean loads, Pass pass, ItemKey after) {
        static Place of(Pull pull, TableView table, byte[] after) {
            boolean loads = pull.progress.phase() instanceof Phase.Loading;
            var pass = pull.progress.pass();
            return new Place(
                    pull.sources.head().epoch(),
                    pull.view().scope(),
                    table.fingerprint(),
                    loads,
                    loads ? new Pass(pass.base(), pass.base(), pass.start(), pass.former(), pass.params()) : pass,
                    new ItemKey(table.id(), after));
        }
    }

    /** @param checked a version sealed after the read, up to which no DDL overtook it */
    private record Kept(ScannedRows rest, long checked) {}

    private static final int PAGES = 16;
    private static final int MOST_ROWS = 16_000;

    /** With more loads than this at once, the database is kept busy anyway. */
    private static final int MOST_BEGUN = 2;

    private static final long KEPT_BYTES = 16 << 20;
    private static final int BYTES_PER_ROW = 64;

    private final Cache<Place, Kept> kept = Caffeine.newBuilder()
            .maximumWeight(KEPT_BYTES)
            .weigher((Place place, Kept rows) -> bytesOf(rows.rest()))
            .expireAfterWrite(Duration.ofSeconds(5))
            .scheduler(Scheduler.systemScheduler())
            .build();

    private final AsyncCache<Place, ScannedRows> begun = Caffeine.newBuilder()
            .maximumWeight(KEPT_BYTES)
            .weigher((Place place, ScannedRows rows) -> bytesOf(rows))
            .expireAfterWrite(Duration.ofSeconds(5))
            .scheduler(Scheduler.systemScheduler())
            .executor(task -> Infrastructure.getDefaultWorkerPool().execute(task))
            .buildAsync();

    /** How many rows to read when a page has room for this many. */
    static int rowsFor(int room) {
        return Math.max(room, Math.min(PAGES * room, MOST_ROWS));
    }

    /** For a pull that has itself looked for DDL after the version {@code seen}, up to its head. */
    @Nullable
    ScannedRows take(Place place, long seen, long head) {
        var found = kept.asMap().remove(place);
        return found != null && seen <= found.checked() && found.checked() <= head ? found.rest() : null;
    }

    /** Starts a load's next read, so that PostgreSQL works while the client takes the pages before it. */
    void begin(Place place, Supplier<ScannedRows> read) {
        if (begun.asMap().size() < MOST_BEGUN) {
            var unused = begun.get(place, absent -> {
                try {
                    return read.get();
                } catch (ApiException failure) {
                    // The page that needs these rows reads them itself, and reports the failure if it lasts.
                    return null;
                }
            });
        }
    }

    /** Waits for the read that was begun at this place, if any. DDL may have overtaken it. */
    @Nullable
    ScannedRows finish(Place place) {
        var read = begun.asMap().remove(place);
        return read == null ? null : read.join();
    }

    void keep(Place place, ScannedRows rest, long checked) {
        kept.put(place, new Kept(rest, checked));
    }

    private static int bytesOf(ScannedRows read) {
        return read.rows().stream()
                .mapToInt(live -> BYTES_PER_ROW + live.key().length + live.row().length)
                .sum();
    }
}
