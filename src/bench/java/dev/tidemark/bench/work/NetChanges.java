package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.util.List;

/** All pages of the net changes of a range in which each row is inserted and then updated three times. */
public final class NetChanges {
    private static final int ENTRIES_PER_ROW = 4;
    /** Each row's first and last entry, in one sort. It builds no JSON and does not rebuild old rows. */
    private static final String PLAIN_QUERY = """
            (select key, first_op, op, first_before, after, version, committed_at, actor, context
               from (select *, first_value(op) over w as first_op, first_value(before) over w as first_before,
                            lead(version) over w is null as is_last
                       from tidemark.log where %s
                     window w as (partition by row_id order by version, position rows unbounded preceding)) entry
              where is_last and (first_op, op) <> ('I', 'D'))""";

    private NetChanges() {}

    public static void run(Bench bench) throws Exception {
        int rows = bench.scaled(1_000_000 / ENTRIES_PER_ROW);
        Service service = bench.rig().service();
        var items = Items.tracked(service, "netted");
        String since = "&since=" + service.token(items.name());
        long version = service.seal();
        items.insertInTransactions(1, rows);
        for (int i = 1; i < ENTRIES_PER_ROW; i++) {
            items.updateInTransactions(1, rows);
        }
        service.settle();
        Check.count("log entries", (long) rows * ENTRIES_PER_ROW, service.entriesAfter(version));

        String query = PLAIN_QUERY.formatted(items.entriesAfter(version));
        try (Session peer = service.connect()) {
            peer.run("set work_mem = '1GB'; set jit = off");
            double[] seconds = Timing.medians(
                    bench.runs(),
                    List.of(
                            () -> Timing.seconds(() -> readPages(service, items, since, rows)),
                            () -> Timing.seconds(() -> Check.count("net rows", rows, peer.copyOut(query, "binary")))));
            bench.report()
                    .compare(
                            "Net changes over %,d entries".formatted(rows * ENTRIES_PER_ROW),
                            "ms",
                            seconds[0] * 1e3,
                            "one SQL query",
                            seconds[1] * 1e3,
                            Target.atMost(1));
        }
    }

    private static void readPages(Service service, Items items, String since, int rows) throws Exception {
        var arrivals = new Arrivals(1, rows);
        service.admin()
                .pages(
                        "/v1/net-changes?table=" + items.name() + Bench.LIMIT,
                        since,
                        "cursor",
                        page -> arrivals.addPage(page, Arrivals.KEY));
        arrivals.requireAll();
    }
}
