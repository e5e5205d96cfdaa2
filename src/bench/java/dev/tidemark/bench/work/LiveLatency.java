package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Debezium;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.work.PacedWrites.Latency;
import java.util.List;

/** From a commit to one live client. */
public final class LiveLatency {
    private LiveLatency() {}

    public static void run(Bench bench) throws Exception {
        Service service = bench.rig().service();
        var ours = Items.tracked(service, "latency_ours");
        var theirs = Items.create(service.sql(), "latency_debezium");
        service.settle();
        List<List<Latency>> runs =
                Timing.interleave(bench.runs(), List.of(() -> tidemark(bench, ours), () -> debezium(bench, theirs)));
        bench.report()
                .compare(
                        "Commit to a live client, p50",
                        "ms",
                        Timing.median(runs.get(0), Latency::p50),
                        "Debezium",
                        Timing.median(runs.get(1), Latency::p50),
                        Target.atMost(0.8));
        bench.report()
                .compare(
                        "Commit to a live client, p99",
                        "ms",
                        Timing.median(runs.get(0), Latency::p99),
                        "Debezium",
                        Timing.median(runs.get(1), Latency::p99),
                        Target.atMost(0.8));
    }

    private static Latency tidemark(Bench bench, Items items) throws Exception {
        Service service = bench.rig().service();
        PacedWrites writes = writes(bench, items);
        try (var clients = new LiveClients()) {
            clients.open(
                    service.admin(),
                    "/v1/changes/stream?table=" + items.name() + "&since=" + service.token(items.name()),
                    page -> writes.arrivals().addPage(page, Arrivals.KEY));
            clients.requireLive();
            return writes.run(Items.OWNERS);
        }
    }

    private static Latency debezium(Bench bench, Items items) throws Exception {
        bench.rig().service().catchUp();
        PacedWrites writes = writes(bench, items);
        try (var unused = new Debezium(
                bench.rig().postgres(), items.sql(), items.name(), writes.arrivals(), Debezium.SHORTEST_POLL_MILLIS)) {
            return writes.run(Items.OWNERS);
        }
    }

    private static PacedWrites writes(Bench bench, Items items) throws Exception {
        return new PacedWrites(items, bench.scaled(800), bench.scaled(4 * PacedWrites.PER_SECOND));
    }
}
