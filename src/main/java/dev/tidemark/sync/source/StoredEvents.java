package dev.tidemark.sync.source;

import dev.tidemark.log.Epoch;
import dev.tidemark.log.Position;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.tail.Tail;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Remembers where the last truncate, reset or DDL before the tail lies. Most pulls begin after it, and need not look. */
@Singleton
public class StoredEvents {
    private record Known(Epoch epoch, Position until, Position lastEvent) {}

    private final LogStore log;
    private volatile @Nullable Known known;

    StoredEvents(LogStore log) {
        this.log = log;
    }

    /** False only if the log has none between the position and the tail. May block. */
    boolean mayFollow(Position after, Tail tail) {
        var until = tail.base().position();
        if (!until.isAfter(after)) {
            return false;
        }
        var last = known;
        if (last == null || !last.epoch().equals(tail.head().epoch()) || until.isAfter(last.until())) {
            last = new Known(tail.head().epoch(), until, lastEventBefore(tail));
            known = last;
        }
        return last.lastEvent().isAfter(after);
    }

    /** A purge may have taken events, so its horizon counts as one. */
    private Position lastEventBefore(Tail tail) {
        var events = LogQuery.of(null, Position.ORIGIN, tail.base().position()).events();
        return log.snapshot(tail.head(), connection -> {
            var horizon = History.of(connection, tail.head()).horizon(null).position();
            try (var found =
                    log.open(connection, events.inDatabase().newestFirst().expecting(1))) {
                var last = found.next();
                return last == null ? horizon : horizon.max(last.at());
            }
        });
    }
}
