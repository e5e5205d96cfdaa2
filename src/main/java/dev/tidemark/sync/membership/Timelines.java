package dev.tidemark.sync.membership;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import dev.tidemark.log.Position;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Sources;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Remembers users' memberships, so that a pull queries them only after they have changed. */
@Singleton
public class Timelines {
    /** An erasure starts a new epoch, and the values that it removed must then leave memory. */
    private record Kept(Epoch epoch, Cache<Membership, Timeline> timelines) {}

    private static final long KEPT_BYTES = 48 << 20;
    private static final int BYTES_PER_TIMELINE = 800;
    private static final int BYTES_PER_VALUE = 120;

    private final Sealer sealer;
    private volatile Kept kept = new Kept(new Epoch("", 0), emptyCache());

    Timelines(Sealer sealer) {
        this.sealer = sealer;
    }

    /** Also on a replica that nobody pulls from. */
    @Scheduled(every = "1s")
    void forgetEarlierEpochs() {
        sealer.latest().ifPresent(this::cacheAt);
    }

    /**
     * The condition's visibility from that version to the head.
     *
     * @param dependentTableId the table to reload if the log cannot tell
     */
    public Visibility visibility(Sources sources, Condition where, int dependentTableId, long from) {
        return new Visibility(where, membership -> {
            var members = visibility(sources, membership.where(), dependentTableId, from);
            var cache = cacheAt(sources.head());
            var known = cache.getIfPresent(membership);
            if (known != null
                    && known.covers(from)
                    && known.members().hasSameTimelines(members)
                    && extend(known, sources)) {
                return known;
            }
            var read = new TimelineReader(sources, membership, members, dependentTableId).read(from);
            cache.put(membership, read);
            return read;
        });
    }

    /** A pull that is still on an earlier epoch gets a cache that nobody keeps. */
    private Cache<Membership, Timeline> cacheAt(Head head) {
        var known = kept;
        if (known.epoch().equals(head.epoch())) {
            return known.timelines();
        }
        var next = new Kept(head.epoch(), emptyCache());
        if (!head.epoch().isBefore(known.epoch())) {
            kept = next;
        }
        return next.timelines();
    }

    private static Cache<Membership, Timeline> emptyCache() {
        return Caffeine.newBuilder()
                .maximumWeight(KEPT_BYTES)
                .weigher((Membership membership, Timeline timeline) ->
                        BYTES_PER_TIMELINE + BYTES_PER_VALUE * timeline.values().size())
                .expireAfterWrite(Duration.ofHours(1))
                .build();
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
