package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.util.List;

/** What devices get after a new column with a default, on a million rows that they hold. */
public final class NewColumn {
    private static final int DEVICES = 200;
    private static final String SYNC = "/v1/sync?table=migrated" + Bench.LIMIT;

    private NewColumn() {}

    public static void run(Bench bench) throws Exception {
        Service service = bench.rig().service();
        var items = Items.create(service.sql(), "migrated");
        items.insert(1, bench.scaled(1_000_000));
        service.track(items.name());
        service.settle();
        // Tokens hold all of a device's state, so one token stands for every device that has the table.
        String since = "&since=" + service.admin().pages(SYNC, "", "since", page -> {});
        service.sql().run("alter table migrated add archived boolean not null default false");
        service.seal();

        double altering;
        // A pull that read a row would wait for this lock, and fail.
        try (Session locker = service.connect()) {
            locker.run("begin; lock table migrated");
            altering = Timing.medians(bench.runs(), List.of(() -> Timing.seconds(() -> alterAll(service, since))))[0];
        }
        double reloading = Timing.seconds(() -> service.admin().pages(SYNC, since, "since", page -> {}));
        bench.report()
                .figure(
                        "A device after a new column with a default: one item, no row read",
                        "ms",
                        1e3 * altering / DEVICES);
        bench.report().figure("The same without `features=alter`: a reload", "ms", 1e3 * reloading);
    }

    private static void alterAll(Service service, String since) throws IOException {
        for (int device = 0; device < DEVICES; device++) {
            var page = service.admin().json(SYNC + "&features=alter" + since);
            Check.count("items", 1, page.required("items").size());
            Check.that(
                    page.at("/items/0/set/archived").isBoolean()
                            && !page.required("hasMore").asBoolean(),
                    "The page is not one alter.");
        }
    }
}
