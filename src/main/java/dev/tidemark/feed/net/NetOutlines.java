package dev.tidemark.feed.net;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Decides which ranges get a {@link NetOutline}, and keeps it for their later pages, within a share of the heap. */
@Singleton
class NetOutlines {
    /** Below this limit, a client may want just a glance, and probing for its few keys is cheap. */
    private static final int MIN_LIMIT = 2000;

    /** Bounds the first page's work by what was asked for. */
    private static final int ENTRIES_PER_ITEM = 32;

    /** A key takes about 130 bytes while its outline is made, and 50 afterwards. */
    private static final int MAX_KEYS =
            (int) Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 1024);

    private static final int OVERHEAD_IN_KEYS = 1000;

    private final Semaphore making = new Semaphore(1);
    private final Cache<Object, NetOutline> kept = Caffeine.newBuilder()
            .maximumWeight(MAX_KEYS + OVERHEAD_IN_KEYS)
            .weigher((Object range, NetOutline outline) -> outline.size() + OVERHEAD_IN_KEYS)
            .expireAfterAccess(Duration.ofSeconds(30))
            .scheduler(Scheduler.systemScheduler())
            .build();
    private final LogStore log;

    NetOutlines(LogStore log) {
        this.log = log;
    }

    /**
     * For first pages only, so that no later one costs a pass over the range.
     *
     * @param limit the items asked for
     */
    Optional<NetOutline> make(Connection connection, NetRange net, Range range, int limit) throws SQLException {
        if (limit < MIN_LIMIT || !making.tryAcquire()) {
            return Optional.empty();
        }
        try {
            var outline = NetOutline.of(log, connection, net, limit * ENTRIES_PER_ITEM, MAX_KEYS);
            outline.ifPresent(made -> kept.put(key(net.coverage(), range), made));
            return outline;
        } finally {
            making.release();
        }
    }

    Optional<NetOutline> find(Coverage coverage, Range range) {
        return Optional.ofNullable(kept.getIfPresent(key(coverage, range)));
    }

    void forget(Coverage coverage, Range range) {
        kept.invalidate(key(coverage, range));
    }

    private static Object key(Coverage coverage, Range range) {
        return List.of(coverage, range.after(), range.until(), range.gaps());
    }
}
