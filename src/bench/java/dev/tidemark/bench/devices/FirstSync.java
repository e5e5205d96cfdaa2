package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.work.Items;
import java.util.List;
import java.util.concurrent.Callable;

/** A first sync in default pages, with no rule and under a membership rule, each beside COPY of the same rows. */
public final class FirstSync {
    private record Cost(double seconds, double cpuMillis) {}

    private FirstSync() {}

    public static void run(Bench bench) throws Exception {
        int rows = 100 * bench.scaled(5_000);
        try (Service service = bench.rig().start(bench.rig().newDatabase())) {
            Projects.create(service);
            Items.create(service.sql(), "items").insert(1, rows);
            service.sql().run("""
                    create index on items (quantity, id);
                    insert into members select 'ann', n from generate_series(0, 99, 5) n""");
            Projects.track(service);
            String shared = Projects.in("quantity", "members", "project_id", "{\"user_id\": {\"claim\": \"sub\"}}");
            Projects.define(service, "shared", Projects.rule("items", shared));
            Projects.define(service, "plain", Projects.rule("items", "\"all\""));

            compare(bench, service, "with no rule", "plain", "items", rows, 0.4);
            String own =
                    "(select * from items where quantity in (select project_id from members where user_id = 'ann'))";
            compare(bench, service, "under a membership rule", "shared", own, rows / 5, 0.25);
        }
    }

    private static void compare(
            Bench bench, Service service, String how, String collection, String source, int rows, double target)
            throws Exception {
        var user = service.user("ann");
        Callable<Cost> sync = () -> {
            var before = service.cpu();
            double seconds = Timing.seconds(() -> new Device(user, collection).sync("upsert", rows));
            return new Cost(seconds, service.cpu().withoutCompiler().microsSince(before) / 1e3);
        };
        Callable<Cost> copy = () -> {
            var backend = List.of(service.sql().backend());
            var before = CpuClock.read(backend);
            double seconds = Timing.seconds(
                    () -> Check.count("copied rows", rows, service.sql().copyOut(source, "text")));
            return new Cost(seconds, CpuClock.read(backend).microsSince(before) / 1e3);
        };
        sync.call();
        var costs = Timing.interleave(bench.runs(), List.of(sync, copy));
        bench.report()
                .compare(
                        "First sync " + how + ", in pages of 1,000",
                        "/s",
                        rows / Timing.median(costs.get(0), Cost::seconds),
                        "`COPY` of the same rows",
                        rows / Timing.median(costs.get(1), Cost::seconds),
                        Target.atLeast(target));
        bench.report()
                .compare(
                        "The same for each second of CPU",
                        "/s",
                        1e3 * rows / Timing.median(costs.get(0), Cost::cpuMillis),
                        "`COPY` of the same rows",
                        1e3 * rows / Timing.median(costs.get(1), Cost::cpuMillis),
                        Target.atLeast(target));
    }
}
