package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What tracking costs a connection beyond its rows, beside the usual audit trigger. Each has a schema with the same tables. */
public final class Harm {
    private static final String PEER = "a `to_jsonb` audit trigger";
    private static final List<String> SCHEMAS = List.of("ours", "audited");
    private static final int REPEATS = 9;

    private static final String AUDIT_TRIGGER = """
            create schema ours; create schema audited;
            create table audit (at timestamptz default now(), name text, op text, old_row jsonb, new_row jsonb);
            create function audit() returns trigger language plpgsql as $$ begin
              insert into audit (name, op, old_row, new_row) values (tg_table_name, tg_op, to_jsonb(old), to_jsonb(new));
              return null;
            end $$""";

    private final Bench bench;
    private final Service service;

    private Harm(Bench bench, Service service) {
        this.bench = bench;
        this.service = service;
    }

    public static void run(Bench bench) throws Exception {
        try (Service service = bench.rig().start(bench.rig().newDatabase())) {
            service.sql().run(AUDIT_TRIGGER);
            var harm = new Harm(bench, service);
            harm.manyTables();
            harm.manyPartitions();
            harm.wideTables();
        }
    }

    private void manyTables() throws Exception {
        int tables = bench.scaled(400);
        for (int table = 1; table <= tables; table++) {
            create("t" + table, columns(10));
        }
        compareMemory(
                "%,d tables".formatted(tables),
                IntStream.rangeClosed(1, tables)
                        .mapToObj("insert into t%d values (1)"::formatted)
                        .toList());
    }

    private void manyPartitions() throws Exception {
        int partitions = bench.scaled(1_000);
        create("parted", columns(10) + " partition by list (c1)");
        double besideFew = 0;
        for (int value = 1; value <= partitions; value++) {
            service.sql().run(partition("ours", value) + ";" + partition("audited", value));
            besideFew = value == 10 ? addedMillisForAPartition(-100) : besideFew;
        }
        bench.report().figure("Added CPU of creating a partition beside 10 others", "ms", besideFew);
        bench.report().figure("The same beside %,d".formatted(partitions), "ms", addedMillisForAPartition(-200));
        compareMemory(
                "%,d partitions".formatted(partitions),
                IntStream.rangeClosed(1, partitions)
                        .mapToObj("insert into parted values (%d)"::formatted)
                        .toList());
    }

    private void wideTables() throws Exception {
        for (int width : List.of(400, 1_600)) {
            create("wide" + width, columns(width));
            bench.report()
                    .figure(
                            "A connection's first write to %,d columns".formatted(width),
                            "ms",
                            firstWrite("ours", width));
        }
        create("wide1000", columns(1_000));
        double[] millis =
                Timing.medians(REPEATS, List.of(() -> firstWrite("ours", 1_000), () -> firstWrite("audited", 1_000)));
        bench.report()
                .compare(
                        "A connection's first write to 1,000 columns",
                        "ms",
                        millis[0],
                        PEER,
                        millis[1],
                        Target.atMost(3));
    }

    private void create(String table, String definition) throws Exception {
        for (String schema : SCHEMAS) {
            service.sql().run("create table " + schema + "." + table + definition);
        }
        service.sql()
                .run("create trigger audit after insert or update or delete on audited." + table
                        + " for each row execute function audit()");
        service.track("ours." + table);
    }

    private void compareMemory(String what, List<String> writes) throws Exception {
        long version = service.seal();
        double[] megabytes = new double[SCHEMAS.size()];
        for (int i = 0; i < megabytes.length; i++) {
            try (Session writer = connect(SCHEMAS.get(i))) {
                for (String write : writes) {
                    writer.run(write);
                }
                megabytes[i] = writer.number("select sum(total_bytes) from pg_backend_memory_contexts") / 1e6;
            }
        }
        service.seal();
        Check.count("log entries", writes.size(), service.entriesAfter(version));
        bench.report()
                .compare(
                        "Connection memory after writing " + what,
                        "MB",
                        megabytes[0],
                        PEER,
                        megabytes[1],
                        Target.atMost(1));
    }

    /** The peer's figure is PostgreSQL's own work, which does grow with the partitions. */
    private double addedMillisForAPartition(int firstValue) throws Exception {
        int[] value = {firstValue};
        double[] millis = Timing.medians(
                REPEATS,
                List.of(
                        () -> cpuMillis(service.sql(), partition("ours", value[0]--)),
                        () -> cpuMillis(service.sql(), partition("audited", value[0]--))));
        return millis[0] - millis[1];
    }

    private double firstWrite(String schema, int width) throws Exception {
        try (Session writer = connect(schema)) {
            return cpuMillis(writer, "insert into wide" + width + " values (1)");
        }
    }

    private Session connect(String schema) throws SQLException {
        Session session = service.connect();
        session.run("set search_path = " + schema + ", public");
        return session;
    }

    private static double cpuMillis(Session session, String statement) throws SQLException {
        List<Long> backend = List.of(session.backend());
        CpuClock before = CpuClock.read(backend);
        session.run(statement);
        return CpuClock.read(backend).microsSince(before) / 1e3;
    }

    private static String partition(String schema, int value) {
        return "create table %1$s.\"part %2$d\" partition of %1$s.parted for values in (%2$d)".formatted(schema, value);
    }

    private static String columns(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj("c%d int"::formatted)
                .collect(Collectors.joining(", ", " (", ")"));
    }
}
