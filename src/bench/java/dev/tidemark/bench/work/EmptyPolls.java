package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.CouchDb;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Programs;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.Map;

/** Authenticated polls that find nothing new, from wrk on 32 connections. */
public final class EmptyPolls {
    private record Poll(Http caller, String path, String list) {}

    private EmptyPolls() {}

    public static void run(Bench bench) throws Exception {
        int rows = 1_000;
        Service service = bench.rig().service();
        var items = Items.tracked(service, "polled");
        items.insert(1, rows);
        service.shareByOwner(items.name());
        CouchDb couchDb = bench.rig().couchDb();
        couchDb.load("polled", service.sql(), items.name(), rows);
        service.settle();

        Http user = service.user("user-1");
        String sync = "/v1/sync?collection=polled";
        String sequence =
                couchDb.http().json("/polled/_changes").required("last_seq").asText();
        var changes = new Poll(service.admin(), "/v1/changes?table=polled&since=" + service.token("polled"), "items");
        var synced = new Poll(user, sync + "&since=" + user.pages(sync, "", "since", page -> {}), "items");
        var peer = new Poll(couchDb.http(), "/polled/_changes?since=" + sequence, "results");

        int seconds = bench.scaled(2);
        // The JVM's compiler shares the cores with the load, and needs longer than one run.
        rate(changes, 3 * seconds);
        rate(synced, 2 * seconds);
        double[] rates = Timing.medians(
                bench.runs(),
                List.of(() -> rate(changes, seconds), () -> rate(synced, seconds), () -> rate(peer, seconds)));
        bench.report()
                .compare(
                        "Empty polls of changes, with an API key",
                        "/s",
                        rates[0],
                        "CouchDB",
                        rates[2],
                        Target.atLeast(10));
        bench.report()
                .compare("Empty polls of sync, with a JWT", "/s", rates[1], "CouchDB", rates[2], Target.atLeast(10));
    }

    private static double rate(Poll poll, int seconds) throws Exception {
        Check.count(
                "items in a poll",
                0,
                poll.caller().json(poll.path()).required(poll.list()).size());
        String output = Programs.output(
                List.of(
                        "wrk",
                        "--threads=1",
                        "--connections=32",
                        "--duration=" + seconds,
                        "--header=Authorization: " + poll.caller().authorization(),
                        poll.caller().uri(poll.path()).toString()),
                Map.of());
        Check.that(!output.contains("Non-2xx") && !output.contains("Socket errors"), "Some polls failed: " + output);
        return Double.parseDouble(output.replaceAll("(?s).*Requests/sec:\\s*([\\d.]+).*", "$1"));
    }
}
