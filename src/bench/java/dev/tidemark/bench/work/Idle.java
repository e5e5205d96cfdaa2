package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.LiveClients;
import dev.tidemark.bench.rig.Rig;
import dev.tidemark.bench.rig.Service;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** What the service costs while nothing is written: start-up, memory, CPU and queries. */
public final class Idle {
    /** Jobs run every 10 and 15 seconds, with more statements than all polls between. A shorter count depends on its start. */
    private static final int JOB_CYCLE_MILLIS = 30_000;

    private Idle() {}

    public static void run(Bench bench) throws Exception {
        Rig rig = bench.rig();
        String database = rig.newDatabase();
        List<Service> started = new ArrayList<>();
        Timing.Action start = () -> started.add(rig.start(database));
        bench.report().figure("Start-up until ready, installing into an empty database", "s", Timing.seconds(start));
        Items.tracked(started.get(0), "idle");
        started.get(0).close();
        bench.report().figure("Start-up until ready, afterwards", "s", Timing.seconds(start));

        try (Service service = started.get(1);
                var clients = new LiveClients()) {
            measure(bench, service, "no clients", JOB_CYCLE_MILLIS);
            bench.report().figure("Resident memory after start-up", "MB", service.residentMegabytes());
            clients.open(service.admin(), "/v1/sync/stream?table=idle", page -> {});
            clients.requireLive();
            measure(bench, service, "a client waiting", 4_000);
        }
    }

    private static void measure(Bench bench, Service service, String state, int countedMillis) throws Exception {
        long millis = bench.scaled(4_000);
        Thread.sleep(millis);
        CpuClock before = service.cpu();
        Thread.sleep(millis);
        bench.report()
                .figure(
                        "Idle CPU with its database sessions, " + state,
                        "% of a core",
                        service.cpu().microsSince(before) / millis / 10);

        long logged = loggedStatements(bench, service);
        service.sql().run("alter system set log_statement = 'all'");
        double seconds = Timing.seconds(() -> {
            service.sql().run("select pg_reload_conf()");
            Thread.sleep(bench.scaled(countedMillis));
            service.sql().run("alter system reset log_statement");
            service.sql().run("select pg_reload_conf()");
        });
        bench.report().figure("Idle statements, " + state, "/s", (loggedStatements(bench, service) - logged) / seconds);
    }

    private static long loggedStatements(Bench bench, Service service) throws Exception {
        try (var lines = Files.lines(bench.rig().postgres().log())) {
            return lines.filter(line -> line.startsWith(service.database() + " tidemark LOG:"))
                    .count();
        }
    }
}
