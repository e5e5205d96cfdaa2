package dev.tidemark.retention;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Retention;
import dev.tidemark.catalog.Table;
import dev.tidemark.log.write.PurgeStore.Limit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Works out what has expired from each table by one moment. */
final class Expiry {
    /** Each move of a horizon makes every replica reload its catalog, so the schedule lets a little pile up. */
    private static final Duration MAX_SLACK = Duration.ofHours(1);

    private static final int SLACK_DIVISOR = 10;

    private Expiry() {}

    /** All that is past its retention in these tables. */
    static List<Limit> exact(Catalog catalog, Instant now, Reprieve reprieve, Predicate<Table> tables) {
        return catalog.tables().stream()
                .filter(tables)
                .flatMap(table -> catalog.retentionOf(table).cutoff(now).stream()
                        .map(at -> reprieve.limit(table.id(), at))
                        .map(at -> new Limit(table.id(), at, at)))
                .toList();
    }

    /** What automatic cleanup may take. */
    static List<Limit> due(Catalog catalog, Instant now, Reprieve reprieve, Map<Integer, Grace> graces) {
        return catalog.tables().stream()
                .filter(table -> catalog.autoCleanup() && !catalog.isHeld(table))
                .flatMap(table -> {
                    Grace grace = graces.get(table.id());
                    Retention retention = grace == null ? catalog.retentionOf(table) : grace.retention();
                    return retention.cutoff(now).stream()
                            .map(at -> reprieve.limit(table.id(), at))
                            .map(at -> new Limit(table.id(), at, at.minus(slack(at, now))));
                })
                .toList();
    }

    private static Duration slack(Instant cutoff, Instant now) {
        return Collections.min(List.of(MAX_SLACK, Duration.between(cutoff, now).dividedBy(SLACK_DIVISOR)));
    }
}
