package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.CouchDb;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** Sealed changes and a first sync, each beside CouchDB's feed and beside COPY. */
public final class Reading {
    private Reading() {}

    public static void run(Bench bench) throws Exception {
        Service service = bench.rig().service();
        int entries = bench.scaled(300_000);
        int rows = bench.scaled(1_000_000);
        int documents = bench.scaled(100_000);

        var logged = Items.tracked(service, "reading_changes");
        String since = "&since=" + service.token(logged.name());
        String log = "(select * from tidemark.log where " + logged.entriesAfter(service.seal())
                + " order by version, position)";
        logged.insertInTransactions(1, entries);
        var existing = Items.create(service.sql(), "reading_sync");
        existing.insert(1, rows);
        service.track(existing.name());
        CouchDb couchDb = bench.rig().couchDb();
        couchDb.load("reading", service.sql(), existing.name(), documents);
        service.settle();

        String changes = "/v1/changes?table=" + logged.name();
        String sync = "/v1/sync?table=" + existing.name();
        double[] rates = Timing.medians(
                bench.runs(),
                List.of(
                        () -> documents / Timing.seconds(() -> couchDb.readChanges("reading", documents)),
                        () -> pageRate(service, changes + Bench.LIMIT, since, entries),
                        () -> copyRate(service, log, "binary", entries),
                        () -> pageRate(service, sync + Bench.LIMIT, "", rows),
                        () -> copyRate(service, existing.name(), "text", rows),
                        () -> pageRate(service, changes, since, entries),
                        () -> pageRate(service, sync, "", rows)));
        bench.report().compare("Reading sealed changes", "/s", rates[1], "CouchDB", rates[0], Target.atLeast(10));
        bench.report()
                .compare("Reading sealed changes", "/s", rates[1], "`COPY` of the log", rates[2], Target.atLeast(0.4));
        bench.report().compare("First sync", "/s", rates[3], "CouchDB", rates[0], Target.atLeast(10));
        bench.report().compare("First sync", "/s", rates[3], "`COPY` of the table", rates[4], Target.atLeast(0.25));
        bench.report()
                .compare(
                        "Reading, in pages of 1,000",
                        "/s",
                        rates[5],
                        "`COPY` of the log",
                        rates[2],
                        Target.atLeast(0.4));
        bench.report()
                .compare(
                        "First sync, in pages of 1,000",
                        "/s",
                        rates[6],
                        "`COPY` of the table",
                        rates[4],
                        Target.atLeast(0.25));
    }

    static double pageRate(Service service, String path, String start, int rows) throws Exception {
        var arrivals = new Arrivals(1, rows);
        double seconds = Timing.seconds(() ->
                service.admin().pages(path, start, "since", page -> arrivals.addPage(page, Arrivals.KEY)));
        arrivals.requireAll();
        return rows / seconds;
    }

    private static double copyRate(Service service, String source, String format, int rows) throws Exception {
        return rows
                / Timing.seconds(
                        () -> Check.count("copied rows", rows, service.sql().copyOut(source, format)));
    }
}
