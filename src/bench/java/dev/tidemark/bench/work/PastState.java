package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/**
 * All pages of a table as it was before 20 migrations, beside a twin that had none. Both get the same writes: a
 * hundredth of the rows is updated after each migration.
 */
public final class PastState {
    /** The drop and the USING take values from the live rows, so every row's previous entry must be read. */
    private static final List<String> MIGRATIONS = List.of(
            "add archived boolean not null default false",
            "alter archived drop default",
            "rename title to name",
            "add note text",
            "alter quantity type bigint",
            "add updated_at timestamptz not null default now()",
            "alter price type numeric(14, 4)",
            "alter owner set not null",
            "add rank int default 0",
            "drop score",
            "rename owner to owner_id",
            "add constraint positive check (quantity >= 0)",
            "alter reference type text",
            "add status varchar(10) default 'new'",
            "alter status type varchar(30)",
            "alter name type text using upper(name)",
            "rename note to comment",
            "alter rank type bigint",
            "drop comment",
            "alter active set default true");

    private PastState() {}

    public static void run(Bench bench) throws Exception {
        int rows = bench.scaled(200_000);
        Service service = bench.rig().service();
        var migrated = Items.tracked(service, "migrated");
        var untouched = Items.tracked(service, "unmigrated");
        migrated.insertInTransactions(1, rows);
        untouched.insertInTransactions(1, rows);
        long version = service.seal();
        for (int i = 0; i < MIGRATIONS.size(); i++) {
            service.sql().run("alter table " + migrated.name() + " " + MIGRATIONS.get(i));
            service.sql().run(migrated.updateWhere() + "id % 100 = " + i);
            service.sql().run(untouched.updateWhere() + "id % 100 = " + i);
        }
        service.settle();
        Check.that(
                firstRows(service, migrated, version).equals(firstRows(service, untouched, version)),
                "The two past states differ.");

        double[] seconds = Timing.medians(
                bench.runs(),
                List.of(
                        () -> Timing.seconds(() -> readPages(service, migrated, version, rows)),
                        () -> Timing.seconds(() -> readPages(service, untouched, version, rows))));
        bench.report()
                .compare(
                        "Past state of %,d rows across %d migrations".formatted(rows, MIGRATIONS.size()),
                        "ms",
                        seconds[0] * 1e3,
                        "the same with none",
                        seconds[1] * 1e3,
                        Target.atMost(1.5));
    }

    private static List<?> firstRows(Service service, Items items, long version) throws Exception {
        return service.admin().json(path(items) + "&version=" + version).findValues("row");
    }

    private static void readPages(Service service, Items items, long version, int rows) throws Exception {
        var arrivals = new Arrivals(1, rows);
        service.admin()
                .pages(
                        path(items) + Bench.LIMIT,
                        "&version=" + version,
                        "cursor",
                        page -> arrivals.addPage(page, Arrivals.KEY));
        arrivals.requireAll();
    }

    private static String path(Items items) {
        return "/v1/rows?table=" + items.name();
    }
}
