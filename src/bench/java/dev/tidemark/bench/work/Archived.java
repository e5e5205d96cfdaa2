package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.SealerPause;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;

/** The archive, in a directory: its size, the rate of moving entries there, and reading them back. */
public final class Archived {
    private static final int HISTORY_READS = 100;

    private Archived() {}

    /** Half of the entries are inserts, and half are updates of one column. */
    public static void bytes(Bench bench) throws Exception {
        int rows = bench.scaled(100_000);
        try (Service service = start(bench)) {
            var items = Items.tracked(service, "items");
            archive(service, items);
            long before = bytesInDatabase(service);
            items.insertInTransactions(1, rows);
            items.updateInTransactions(1, rows);
            archive(service, items);
            double inFiles = service.admin().json("/v1/archive").get("bytes").asDouble();
            double inDatabase = bytesInDatabase(service) - before;
            bench.report()
                    .compare(
                            "Archived bytes per entry",
                            "B",
                            (inFiles + inDatabase) / (2 * rows),
                            "The limit",
                            100,
                            Target.atMost(1));
            bench.report().figure("Of an archived entry's bytes, those in the database", "B", inDatabase / (2 * rows));
        }
    }

    public static void moving(Bench bench) throws Exception {
        int rows = bench.scaled(150_000);
        try (Service service = start(bench)) {
            var items = Items.tracked(service, "items");
            List<double[]> runs = Timing.interleave(bench.runs(), List.<Callable<double[]>>of(() -> {
                        long first = items.nextId();
                        long start = SealerPause.during(service, () -> items.insertInTransactions(first, rows));
                        service.seal();
                        double sealing = (System.nanoTime() - start) / 1e9;
                        service.catchUp();
                        return new double[] {rows / archive(service, items), rows / sealing};
                    }))
                    .get(0);
            bench.report()
                    .compare(
                            "Archiving",
                            "/s",
                            Timing.median(runs, run -> run[0]),
                            "Sealing",
                            Timing.median(runs, run -> run[1]),
                            Target.atLeast(1));
        }
    }

    public static void export(Bench bench) throws Exception {
        int rows = bench.scaled(200_000);
        try (Service service = start(bench)) {
            var archived = Items.tracked(service, "archived");
            var kept = Items.tracked(service, "kept");
            archived.insertInTransactions(1, rows);
            kept.insertInTransactions(1, rows);
            archive(service, archived);
            service.settle();
            double[] rates = Timing.medians(
                    bench.runs(),
                    List.of(() -> exportRate(service, archived, rows), () -> exportRate(service, kept, rows)));
            bench.report()
                    .compare(
                            "Exporting archived history",
                            "/s",
                            rates[0],
                            "From the database",
                            rates[1],
                            Target.atLeast(0.5));
        }
    }

    public static void rowHistory(Bench bench) throws Exception {
        int rows = bench.scaled(40_000);
        try (Service service = start(bench)) {
            var small = withHistory(service, "small", rows);
            var large = withHistory(service, "large", 10 * rows);
            service.settle();
            double[] millis = Timing.medians(
                    bench.runs(),
                    List.of(() -> historyMillis(service, large, 10 * rows), () -> historyMillis(service, small, rows)));
            bench.report()
                    .compare(
                            "One row's history, at ten times the archive",
                            "ms",
                            millis[0],
                            "A tenth of it",
                            millis[1],
                            Target.atMost(3));
        }
    }

    private static Service start(Bench bench) throws Exception {
        String database = bench.rig().newDatabase();
        return bench.rig()
                .start(
                        database,
                        "-Xmx256m",
                        "-Dtidemark.archive.url=" + bench.rig().directory(database));
    }

    /** Gives the seconds that it took. */
    private static double archive(Service service, Items items) throws Exception {
        String path = "/v1/tables/" + items.name();
        double seconds = Timing.seconds(() -> {
            service.admin().send("PUT", path, "{\"archiveAfter\": \"PT0S\"}");
            service.admin().send("POST", "/v1/retention/run", "{}");
        });
        service.admin().send("PUT", path, "{\"archiveAfter\": \"never\"}");
        Check.count(
                "entries left in the database",
                0,
                service.sql()
                        .number("select count(*) from tidemark.log where op in ('I', 'U', 'D') and "
                                + items.entriesAfter(0)));
        return seconds;
    }

    /** All of the service's tables with their indexes, without the room that later entries would use again. */
    private static long bytesInDatabase(Service service) throws Exception {
        service.catchUp();
        service.sql().run("vacuum full");
        return service.sql()
                .number(
                        "select sum(pg_total_relation_size(oid)) from pg_class where relnamespace = 'tidemark'::regnamespace and relkind = 'r'");
    }

    private static double exportRate(Service service, Items items, int rows) throws Exception {
        return rows
                / Timing.seconds(() -> Check.that(
                        service.admin().lines("/v1/changes?table=" + items.name(), "application/x-ndjson") >= rows,
                        "The export is short."));
    }

    /** Each row has an insert and an update, which lie far apart. */
    private static Items withHistory(Service service, String name, int rows) throws Exception {
        var items = Items.tracked(service, name);
        items.insertInTransactions(2, rows);
        items.updateInTransactions(2, rows);
        archive(service, items);
        return items;
    }

    private static double historyMillis(Service service, Items items, int rows) throws Exception {
        return 1e3
                / HISTORY_READS
                * Timing.seconds(() -> {
                    for (int read = 0; read < HISTORY_READS; read++) {
                        int id = 2 + ThreadLocalRandom.current().nextInt(rows);
                        var page = service.admin()
                                .json("/v1/changes?table=" + items.name() + "&key=%7B%22id%22:" + id + "%7D");
                        Check.count("entries of a row", 2, page.get("items").size());
                    }
                });
    }
}
