package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.work.PacedWrites.Latency;
import java.util.List;

/** Many end users, each on a sync stream of their own rows. Every write concerns one of them. */
public final class FanOut {
    private static final int FEW = 100;

    private final Bench bench;
    private final Service service;
    private final Items items;
    private volatile Arrivals expected = new Arrivals(1, 0);

    private FanOut(Bench bench, Service service) throws Exception {
        this.bench = bench;
        this.service = service;
        items = Items.tracked(service, "fan_out");
        service.sql().run("create index on fan_out (owner)");
        service.shareByOwner(items.name());
    }

    public static void run(Bench bench) throws Exception {
        int many = Math.max(FEW, bench.scaled(10_000));
        try (Service service = bench.rig().start(bench.rig().newDatabase(), "-Xmx512m");
                var clients = new LiveClients()) {
            var fanOut = new FanOut(bench, service);
            // Connecting takes too long to repeat, so the two sizes do not take turns.
            fanOut.connect(clients, 0, FEW);
            fanOut.write(FEW, bench.scaled(8_000), 1);
            double few = fanOut.p99(FEW);
            double seconds = Timing.seconds(() -> fanOut.connect(clients, FEW, many));
            double all = fanOut.p99(many);
            clients.requireLive();
            bench.report()
                    .compare(
                            "%,d live clients with rules in a 512 MB heap, p99".formatted(many),
                            "ms",
                            all,
                            FEW + " clients",
                            few,
                            Target.atMost(3));
            bench.report().figure("New users connected and synced", "/s", (many - FEW) / seconds);
            bench.report()
                    .figure("Resident memory with %,d live clients".formatted(many), "MB", service.residentMegabytes());
        }
    }

    private void connect(LiveClients clients, int from, int users) throws Exception {
        for (int i = from; i < users; i++) {
            int user = i;
            clients.open(
                    service.user("user-" + user),
                    "/v1/sync/stream?collection=" + items.name(),
                    page -> receive(user, page));
        }
        clients.requireLive();
    }

    private void receive(int user, String page) {
        long now = System.nanoTime();
        Arrivals arrivals = expected;
        Arrivals.scan(page, "\"row\":{\"id\":\"", id -> arrivals.add(id, now));
        Arrivals.scan(page, "\"owner\":\"user-", owner -> {
            if (owner != user) {
                arrivals.addStray();
            }
        });
    }

    private double p99(int users) throws Exception {
        int timed = bench.scaled(4 * PacedWrites.PER_SECOND);
        return Timing.medians(bench.runs(), List.of(() -> write(users, 0, timed).p99()))[0];
    }

    private Latency write(int users, int warmUp, int timed) throws Exception {
        var writes = new PacedWrites(items, warmUp, timed);
        expected = writes.arrivals();
        return writes.run(users);
    }
}
