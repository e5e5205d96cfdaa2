package dev.tidemark.sync.membership;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Epoch;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.sync.source.Sources;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Remembers users' memberships, so that a pull reads only what has changed in them. */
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
            var cache = cacheAt(sources.head());
            var known = cache.getIfPresent(membership);
            if (known != null && known.from() <= from && reachesHead(known, sources, dependentTableId)) {
                return known;
            }
            var members = visibility(sources, membership.where(), dependentTableId, from);
            var read = new TimelineReader(sources, membership, members, dependentTableId, from).read();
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
                        BYTES_PER_TIMELINE + BYTES_PER_VALUE * timeline.size())
                .expireAfter(Expiry.creating((Membership membership, Timeline timeline) -> Duration.ofHours(1)))
                .build();
    }

    /** Returns false if the log cannot bring the timeline that far. It may still serve a client with a later base. */
    private boolean reachesHead(Timeline timeline, Sources sources, int dependentTableId) {
        try {
            grow(timeline, sources, dependentTableId);
            return true;
        } catch (ReloadNeeded broken) {
            return false;
        } catch (ApiException failure) {
            if (failure.code() != ErrorCode.TOKEN_EXPIRED) {
                throw failure;
            }
            return false;
        }
    }

    private void grow(Timeline timeline, Sources sources, int dependentTableId) {
        long head = sources.head().version();
        timeline.members().timelines().forEach(inner -> grow(inner, sources, dependentTableId));
        if (timeline.through() >= head) {
            return;
        }
        int size = timeline.size();
        synchronized (timeline.growing) {
            long through = timeline.through();
            if (through < head) {
                var membership = timeline.membership();
                timeline.apply(new TimelineReader(sources, membership, timeline.members(), dependentTableId, through)
                        .readChanges());
            }
        }
        if (timeline.size() > size) {
            // The cache weighs a value only when it is written.
            cacheAt(sources.head()).asMap().replace(timeline.membership(), timeline, timeline);
        }
    }
}
