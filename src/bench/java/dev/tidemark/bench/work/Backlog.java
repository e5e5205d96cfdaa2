package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Debezium;
import dev.tidemark.bench.rig.SealerPause;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** Committed changes that nothing has looked at yet, drained to a client. */
public final class Backlog {
    /** A longer poll gives Debezium larger batches, and a shorter one less waiting. The faster counts. */
    private static final int BATCHING_POLL_MILLIS = 5;

    private Backlog() {}

    public static void run(Bench bench) throws Exception {
        int rows = bench.scaled(200_000);
        Service service = bench.rig().service();
        var ours = Items.tracked(service, "backlog_ours");
        var theirs = Items.create(service.sql(), "backlog_debezium");
        double[] rates = Timing.medians(
                bench.runs(),
                List.of(
                        () -> rows / tidemark(service, ours, rows),
                        () -> rows / debezium(bench, theirs, rows, Debezium.SHORTEST_POLL_MILLIS),
                        () -> rows / debezium(bench, theirs, rows, BATCHING_POLL_MILLIS)));
        bench.report()
                .compare(
                        "Backlog, from unsealed to an HTTP client",
                        "/s",
                        rates[0],
                        "Debezium",
                        Math.max(rates[1], rates[2]),
                        Target.atLeast(2));
    }

    private static double tidemark(Service service, Items items, int rows) throws Exception {
        long first = items.nextId();
        var arrivals = new Arrivals(first, rows);
        service.settle();
        String since = service.token(items.name());
        long version = service.seal();
        long start = SealerPause.during(service, () -> {
            items.insertInTransactions(first, rows);
            Check.count("entries sealed early", 0, service.entriesAfter(version));
        });
        service.admin()
                .pages(
                        "/v1/changes?table=" + items.name() + Bench.LIMIT,
                        "&since=" + since,
                        "since",
                        page -> arrivals.addPage(page, Arrivals.KEY));
        return (arrivals.requireAll() - start) / 1e9;
    }

    private static double debezium(Bench bench, Items items, int rows, int pollMillis) throws Exception {
        long first = items.nextId();
        var arrivals = new Arrivals(first, rows);
        bench.rig().service().settle();
        try (var debezium = new Debezium(bench.rig().postgres(), items.sql(), items.name(), arrivals, pollMillis)) {
            long start = debezium.pausedDuring(() -> items.insertInTransactions(first, rows));
            return (arrivals.await() - start) / 1e9;
        }
    }
}
