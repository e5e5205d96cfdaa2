package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.work.Items;
import java.util.List;

/** A user with one changed row comes back after many changes by others, and after a hundredth as many. */
public final class Returning {
    private static final int PULLS_PER_RUN = 500;
    private static final int WARM_UP_ROUNDS = 6;

    private Returning() {}

    public static void run(Bench bench) throws Exception {
        int few = bench.scaled(4_000);
        try (Service service = bench.rig().start(bench.rig().newDatabase())) {
            var items = Items.tracked(service, "returning_items");
            service.sql().run("create index on returning_items (owner, id)");
            service.shareByOwner(items.name());
            var longAway = leave(service, items, -1);
            items.insertInTransactions(1, 99 * few);
            var shortAway = leave(service, items, -2);
            items.insertInTransactions(99L * few + 1, few);
            Device.awaitIndex(service);
            service.settle();

            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                pull(service, longAway);
                pull(service, shortAway);
            }
            double[] millis = Timing.medians(
                    bench.runs(), List.of(() -> pull(service, longAway), () -> pull(service, shortAway)));
            bench.report()
                    .compare(
                            "One changed row after %,d changes by others, CPU".formatted(100 * few),
                            "µs",
                            1e3 * millis[0],
                            "After %,d".formatted(few),
                            1e3 * millis[1],
                            Target.atMost(3));
            bench.report()
                    .figure(
                            "The index of values, for each entry of 10,000 owners who write in turn",
                            "bytes",
                            service.sql().number("select pg_total_relation_size('tidemark.value_index')")
                                    / (100.0 * few));
        }
    }

    private static Device leave(Service service, Items items, int rowId) throws Exception {
        var device = new Device(service.user("away" + rowId), items.name()).sync("upsert", 0);
        service.sql().run("insert into %s (id, owner) values (%2$d, 'away%2$d')".formatted(items.name(), rowId));
        return device;
    }

    private static double pull(Service service, Device away) throws Exception {
        return Device.cpuMillis(service, () -> {
                    for (int i = 0; i < PULLS_PER_RUN; i++) {
                        away.copy().sync("upsert", 1);
                    }
                })
                / PULLS_PER_RUN;
    }
}
