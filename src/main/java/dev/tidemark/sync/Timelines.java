package dev.tidemark.sync;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.log.Position;
import dev.tidemark.rules.Condition;
import dev.tidemark.rules.Membership;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Remembers users' memberships, so that a pull queries them only after they have changed. */
@Singleton
class Timelines {
    private record Key(String incarnation, Membership membership) {}

    private static final long KEPT_BYTES = 48 << 20;
    private static final int BYTES_PER_TIMELINE = 800;
    private static final int BYTES_PER_VALUE = 120;

    private final Cache<Key, Timeline> cache = Caffeine.newBuilder()
            .maximumWeight(KEPT_BYTES)
            .weigher((Key key, Timeline timeline) ->
                    BYTES_PER_TIMELINE + BYTES_PER_VALUE * timeline.values().size())
            // Not after access: a membership that was withdrawn, and perhaps erased, must leave memory.
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    /** Valid from that version to the head. */
    Access access(Sources sources, TableView table, long from) {
        return access(sources, table.where(), table.id(), from);
    }

    private Access access(Sources sources, Condition where, int dependentTableId, long from) {
        return new Access(where, membership -> {
            var members = access(sources, membership.where(), dependentTableId, from);
            var key = new Key(sources.head().incarnation(), membership);
            var known = cache.getIfPresent(key);
            if (known != null
                    && known.covers(from)
                    && known.members().hasSameTimelines(members)
                    && extend(known, sources)) {
                return known;
            }
            var read = new TimelineReader(sources, membership, members, dependentTableId).read(from);
            cache.put(key, read);
            return read;
        });
    }

    private static boolean extend(Timeline timeline, Sources sources) {
        long head = sources.head().version();
        boolean unchanged = sources.entries(
                List.of(timeline.tableId()),
                Position.endOf(timeline.through()),
                Position.endOf(head),
                entry -> !timeline.isOutdatedBy(entry));
        if (unchanged) {
            timeline.extendThrough(head);
        }
        return unchanged;
    }
}
