package dev.tidemark.subscription.courier;

import dev.tidemark.delivery.page.Items;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** How much a courier sends at once, and how long it waits after a failure. */
final class Pace {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 60_000;
    private static final Duration LONGEST_ASKED_PAUSE = Duration.ofHours(1);
    private static final int PAGES_BEFORE_GROWING = 100;

    private int items = Items.MAX_LIMIT;
    private int unconfirmedItems;
    private int successes;
    private int failures;

    /** A page is tried again with the same items, and so with the same id, although more have come meanwhile. */
    int items(int most) {
        return Math.min(most, failures > 0 && unconfirmedItems > 0 ? Math.min(items, unconfirmedItems) : items);
    }

    int failures() {
        return failures;
    }

    void sending(int count) {
        unconfirmedItems = count;
    }

    void succeeded() {
        failures = 0;
        unconfirmedItems = 0;
        if (++successes % PAGES_BEFORE_GROWING == 0) {
            items = Math.min(Items.MAX_LIMIT, 2 * items);
        }
    }

    /** After a page was refused as too large. False if it cannot get smaller. */
    boolean shrink() {
        items = Math.max(1, unconfirmedItems / 2);
        successes = 0;
        return unconfirmedItems > 1;
    }

    /** Returns the pause before the next try. */
    Duration failed(Duration asked) {
        long millis = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failures++, 16));
        var own = Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis * 3 / 4, millis));
        return Collections.max(List.of(own, Collections.min(List.of(asked, LONGEST_ASKED_PAUSE))));
    }
}
