package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A user loses many memberships at once, each with a few rows, beside loading those rows. */
public final class Leaving {
    private static final int ROWS_PER_PROJECT = 5;

    private record Cost(double load, double loss) {}

    private Leaving() {}

    public static void run(Bench bench) throws Exception {
        int projects = bench.scaled(8_000);
        int rows = ROWS_PER_PROJECT * projects;
        try (Service service = bench.rig().start(bench.rig().newDatabase())) {
            Projects.create(service);
            service.sql()
                    .run("insert into tasks select n, n %% %d, 'Task ' || md5(n::text) from generate_series(1, %d) n"
                            .formatted(4 * projects, 4 * rows));
            Projects.track(service);
            Projects.define(service, "app", Projects.rule("tasks", Projects.TASKS));
            Callable<Cost> once = () -> {
                String name = UUID.randomUUID().toString();
                write(
                        service,
                        "insert into members select '%s', 4 * n from generate_series(0, %d) n"
                                .formatted(name, projects - 1));
                service.sql().run("analyze members");
                var device = new Device(service.user(name), "app");
                double load = Device.cpuMillis(service, () -> device.sync("upsert", rows));
                write(service, "delete from members");
                return new Cost(load, Device.cpuMillis(service, () -> device.sync("delete", rows)));
            };
            for (int round = 0; round < 4; round++) {
                once.call();
            }
            var costs = Timing.interleave(bench.runs(), List.of(once)).get(0);
            bench.report()
                    .compare(
                            "A user loses %,d memberships with %,d rows, CPU".formatted(projects, rows),
                            "ms",
                            Timing.median(costs, Cost::loss),
                            "Loading those rows",
                            Timing.median(costs, Cost::load),
                            Target.atMost(2));
        }
    }

    private static void write(Service service, String sql) throws Exception {
        service.sql().run(sql);
        Device.awaitIndex(service);
        service.catchUp();
    }
}
