package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.CpuClock;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** The CPU that capture adds to the writer's backend, and what the sealer then spends on the same rows. */
public final class WriterCost {
    private static final int SLICES = 10;

    /** A bulk statement takes a first and a last id. A single one takes an id and is a transaction of its own. */
    private record Write(String name, boolean bulk, Function<Items, String> statement) {}

    /** Microseconds per row. */
    private record Cost(double ours, double pgq, double bare, double sealer) {}

    private static final List<Write> WRITES = List.of(
            new Write("bulk insert", true, items -> items.insertRange("?::bigint", "?::bigint")),
            new Write("bulk update", true, items -> items.updateWhere() + "id between ? and ?"),
            new Write("bulk delete", true, items -> "delete from " + items.name() + " where id between ? and ?"),
            new Write("single insert", false, items -> items.insertOne(Items.OWNERS)),
            new Write("single update", false, items -> items.updateWhere() + "id = ?"));

    /** Less than any capture needs: the rows alone, with no order, transaction, author, index or check of settings. */
    private static final String BARE_TRIGGER = """
            create table writer_images (body text);
            create function store_images() returns trigger language plpgsql security definer as $$
            begin insert into writer_images values (concat(old, new)); return new; end $$;
            create trigger bare after insert or update or delete on writer_bare
               for each row execute function store_images()""";

    private final Bench bench;
    private final Service service;
    private final PgQ queue;

    /** Untracked, tracked, captured by PgQ, and with the bare trigger. */
    private final List<Items> tables;

    private WriterCost(Bench bench) throws Exception {
        this.bench = bench;
        service = bench.rig().service();
        queue = PgQ.create(service.sql(), "writer");
        tables = List.of(
                Items.create(service.connect(), "writer_plain"),
                new Items(
                        service.connect(), Items.tracked(service, "writer_ours").name()),
                Items.create(service.connect(), "writer_pgq"),
                Items.create(service.connect(), "writer_bare"));
        queue.capture("writer_pgq");
        service.sql().run(BARE_TRIGGER);
    }

    public static void run(Bench bench) throws Exception {
        var writers = new WriterCost(bench);
        List<List<Cost>> rounds = Timing.<List<Cost>>interleave(bench.runs() + 2, List.of(writers::round))
                .get(0);
        for (int i = 0; i < WRITES.size(); i++) {
            int write = i;
            String name = WRITES.get(write).name();
            double ours = Timing.median(rounds, round -> round.get(write).ours());
            double pgq = Timing.median(rounds, round -> round.get(write).pgq());
            double sealer = Timing.median(rounds, round -> round.get(write).sealer());
            double bare = Timing.median(rounds, round -> round.get(write).bare());
            String work = "Writer's added CPU per row, " + name;
            if (WRITES.get(write).bulk()) {
                bench.report().compare(work, "µs", ours, "PgQ", pgq, Target.atMost(0.5));
                bench.report().figure("A bare trigger that stores only the rows, " + name, "µs", bare);
            } else {
                bench.report().compare(work, "µs", ours, "a bare trigger", bare, Target.atMost(1.25));
                bench.report().figure("PgQ's trigger, " + name, "µs", pgq);
            }
            bench.report().figure("Sealer's CPU per change, " + name, "µs", sealer);
            bench.report().figure("Writer and sealer together, " + name, "µs", ours + sealer);
        }
        for (Items items : writers.tables) {
            items.sql().close();
        }
    }

    private List<Cost> round() throws Exception {
        List<Cost> costs = new ArrayList<>();
        for (Write write : WRITES) {
            costs.add(measure(write));
        }
        for (Items items : tables) {
            items.sql().run("delete from " + items.name());
            items.sql().run("vacuum " + items.name());
        }
        return costs;
    }

    /** The tables take turns in short slices, so that a change in the machine's speed reaches all alike. */
    private Cost measure(Write write) throws Exception {
        int slice = bench.scaled(write.bulk() ? 2_000 : 200);
        int rows = slice * SLICES;
        service.catchUp();
        long version = service.seal();
        long events = queue.events();
        CpuClock sealerBefore = service.cpu();
        double[] micros = new double[tables.size()];
        for (int i = 0; i < SLICES; i++) {
            for (int turn = 0; turn < micros.length; turn++) {
                int table = (i + turn) % micros.length;
                micros[table] += backendMicros(tables.get(table), write, 1 + (long) i * slice, slice);
            }
        }
        service.catchUp();
        double sealer = service.cpu().microsSince(sealerBefore);
        Check.count("log entries", rows, service.entriesAfter(version));
        Check.count("PgQ events", rows, queue.events() - events);
        IntToDoubleFunction added = table -> (micros[table] - micros[0]) / rows;
        return new Cost(added.applyAsDouble(1), added.applyAsDouble(2), added.applyAsDouble(3), sealer / rows);
    }

    private static double backendMicros(Items items, Write write, long first, int rows) throws SQLException {
        List<Long> backend = List.of(items.sql().backend());
        try (var statement =
                items.sql().connection().prepareStatement(write.statement().apply(items))) {
            CpuClock before = CpuClock.read(backend);
            for (long id = first; id < first + rows; id += write.bulk() ? rows : 1) {
                statement.setLong(1, id);
                if (write.bulk()) {
                    statement.setLong(2, id + rows - 1);
                }
                statement.executeUpdate();
            }
            return CpuClock.read(backend).microsSince(before);
        }
    }
}
