package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.rig.Service;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Inputs that are hard on the sealer, in a heap of 256 MB. The service ends if that runs out, which fails the row. */
public final class SealerStrain {
    private static final String HEAP = "-Xmx256m";

    /** The trigger sorts before ours, so its change is captured before the insert that it follows. */
    private static final String KEYLESS = """
            create table bulk (id int primary key);
            create table counter (n int); insert into counter values (0);
            create table nested (v text);
            create function rewrite() returns trigger language plpgsql as
              $$ begin update nested set v = 'inner' where v = 'outer'; return null; end $$;
            create trigger a after insert on nested for each row execute function rewrite()""";

    private SealerStrain() {}

    public static void run(Bench bench) throws Exception {
        keylessUpdates(bench);
        manyTables(bench);
    }

    private static void keylessUpdates(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase(), HEAP)) {
            service.sql().run(KEYLESS);
            service.admin().send("PUT", "/v1/schemas/public", "{}");
            int updates = bench.scaled(16_000);
            sealingMillis(service, updates / 4);
            double few = sealingMillis(service, updates / 4);
            bench.report()
                    .compare(
                            "Sealing 50,000 rows beside %,d updates of a keyless row".formatted(updates),
                            "ms",
                            sealingMillis(service, updates),
                            "a quarter of those updates",
                            few,
                            Target.atMost(4));
        }
    }

    private static double sealingMillis(Service service, int updates) throws Exception {
        service.sql().run("truncate bulk");
        long version = service.seal();
        CpuClock before = service.cpu();
        service.sql().run("""
                do $$ begin
                  insert into bulk select generate_series(1, 50000);
                  for i in 1..%d loop update counter set n = n + 1; end loop;
                  insert into nested values ('outer');
                end $$""".formatted(updates));
        service.seal();
        double millis = service.cpu().microsSince(before) / 1e3;
        Check.count("log entries", 50_002 + updates, service.entriesAfter(version));
        return millis;
    }

    private static void manyTables(Bench bench) throws Exception {
        int tables = bench.scaled(6_000);
        String database = bench.rig().newDatabase();
        String columns = IntStream.range(1, 30).mapToObj("c%d int"::formatted).collect(Collectors.joining(", "));
        try (Service service = bench.rig().start(database, HEAP)) {
            for (int table = 0; table < tables; table++) {
                service.sql().run("create table t" + table + " (id int primary key, " + columns + ")");
            }
            service.admin().send("PUT", "/v1/schemas/public", "{}");
        }
        try (Service restarted = bench.rig().start(database, HEAP)) {
            long version = restarted.seal();
            for (int table = 0; table < tables; table++) {
                restarted.sql().run("insert into t" + table + " values (1)");
            }
            restarted.catchUp();
            Check.count("log entries", tables, restarted.entriesAfter(version));
            bench.report()
                    .figure(
                            "Resident memory with %,d tables of 30 columns".formatted(tables),
                            "MB",
                            restarted.residentMegabytes());
        }
    }
}
