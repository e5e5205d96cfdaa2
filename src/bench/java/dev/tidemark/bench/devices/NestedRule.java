package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** One new row for a user who has many under a nested membership rule, beside the same under no rule. */
public final class NestedRule {
    private static final int CHANGES_PER_RUN = 200;

    private final Bench bench;
    private final Service service;
    private final int rows;
    private long lastId;

    private NestedRule(Bench bench, Service service) {
        this.bench = bench;
        this.service = service;
        rows = bench.scaled(40_000);
        lastId = 2L * rows;
    }

    public static void run(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase())) {
            var nested = new NestedRule(bench, service);
            nested.prepare();
            nested.compare("two", "comments", 2, "A row at the end of two hops");
            nested.compare("two", "tasks", 2, "A row that others are found by, with two hops");
            nested.compare("three", "reactions", 3, "A row at the end of three hops");
            nested.compare("three", "comments", 3, "A row that others are found by, with three hops");
            nested.compare("three", "tasks", 3, "A row that two further tables are found by");
        }
    }

    /** The user has project 1, and with it the rows with odd ids. */
    private void prepare() throws Exception {
        Projects.create(service);
        service.sql().run("""
                insert into members values ('ann', 1);
                insert into tasks select n, n %% 2, 'Task' from generate_series(1, %1$d) n;
                insert into comments select n, n, 'Comment' from generate_series(1, %1$d) n;
                insert into reactions select n, n, '+1' from generate_series(1, %1$d) n""".formatted(lastId));
        Projects.track(service);
        String tasks = Projects.rule("tasks", Projects.TASKS);
        String comments = Projects.rule("comments", Projects.COMMENTS);
        Projects.define(service, "two", tasks, comments);
        Projects.define(service, "three", tasks, comments, Projects.rule("reactions", Projects.REACTIONS));
        Projects.define(service, "plain", Projects.rule("notes", "\"all\""));
    }

    private void compare(String collection, String table, int tables, String what) throws Exception {
        var user = service.user("ann");
        int added = 0;
        for (String name : List.of("tasks", "comments", "reactions").subList(0, tables)) {
            added += (int) service.sql().number("select count(*) from " + name + " where id > " + 2 * rows);
        }
        var ruled = new Device(user, collection).sync("upsert", tables * rows + added);
        var plain = new Device(user, "plain").sync("upsert", (int) service.sql().number("select count(*) from notes"));
        double[] micros =
                Timing.medians(bench.runs(), List.of(() -> change(ruled, table), () -> change(plain, "notes")));
        bench.report()
                .compare(
                        "%s, among a user's %,d, CPU".formatted(what, rows),
                        "µs",
                        micros[0],
                        "No rule",
                        micros[1],
                        Target.atMost(3));
    }

    private double change(Device device, String table) throws Exception {
        return 1e3
                * Device.cpuMillis(service, () -> {
                    for (int i = 0; i < CHANGES_PER_RUN; i++) {
                        service.sql().run("insert into %s values (%d, '1', 'New')".formatted(table, ++lastId));
                        device.sync("upsert", 1);
                    }
                })
                / CHANGES_PER_RUN;
    }
}
