package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.SealerPause;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** pgbench's standard transaction on three copies of its tables: untracked, tracked, and captured by PgQ. */
public final class Pgbench {
    private static final List<String> TABLES = List.of("accounts", "branches", "tellers", "history");

    private final Bench bench;
    private final Service service;
    private final int seconds;

    private Pgbench(Bench bench) throws Exception {
        this.bench = bench;
        service = bench.rig().service();
        seconds = bench.scaled(4);
    }

    public static void run(Bench bench) throws Exception {
        new Pgbench(bench).compare();
    }

    private void compare() throws Exception {
        for (String schema : List.of("bank_plain", "bank_ours", "bank_pgq")) {
            service.sql().run("create schema " + schema);
            pgbench(schema, "--initialize", "--init-steps=dtGp", "--scale=" + bench.scaled(8));
        }
        var queue = PgQ.create(service.sql(), "bank");
        for (String table : TABLES) {
            service.track("bank_ours.pgbench_" + table);
            queue.capture("bank_pgq.pgbench_" + table);
        }
        service.settle();
        long version = service.seal();

        double[] rates = Timing.medians(
                bench.runs(),
                List.of(() -> rate("bank_ours"), () -> rate("bank_plain"), () -> rate("bank_pgq"), this::rateUnsealed));

        // A transaction that adds zero to the balances changes only the history.
        long changes =
                service.sql().number("select count(*) + 3 * count(nullif(delta, 0)) from bank_ours.pgbench_history");
        Check.count("log entries", changes, service.entriesAfter(version));
        Check.count(
                "PgQ events",
                service.sql().number("select 4 * count(*) from bank_pgq.pgbench_history"),
                queue.events());
        bench.report()
                .compare("pgbench, tracked and sealed", "tps", rates[0], "untracked", rates[1], Target.atLeast(0.75));
        bench.report().figure("pgbench with PgQ's trigger and no consumer", "tps", rates[2]);
        bench.report().figure("pgbench with Tidemark's trigger and no sealer", "tps", rates[3]);
    }

    /** The time that the sealer needs to catch up afterwards counts. */
    private double rate(String schema) throws Exception {
        double tps = transactionsPerSecond(schema);
        return tps * seconds / (seconds + Timing.seconds(service::catchUp));
    }

    private double rateUnsealed() throws Exception {
        double[] tps = new double[1];
        SealerPause.during(service, () -> tps[0] = transactionsPerSecond("bank_ours"));
        service.catchUp();
        return tps[0];
    }

    private double transactionsPerSecond(String schema) throws Exception {
        String output = pgbench(schema, "--no-vacuum", "--client=4", "--protocol=prepared", "--time=" + seconds);
        return Double.parseDouble(output.replaceAll("(?s).*tps = ([\\d.]+).*", "$1"));
    }

    private String pgbench(String schema, String... arguments) throws Exception {
        return bench.rig().postgres().pgbench(service.database(), schema, arguments);
    }
}
