package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** One order with its lines, before and after other orders have made the log of both tables ten times as long. */
public final class RelatedSearch {
    private static final int LINES = 9;
    private static final int CALLS = 20;
    private static final int ORDERS_PER_TRANSACTION = 10;
    private static final String PATH = "/v1/changes?table=related_orders&related=true&key=%7B%22id%22:1%7D";

    private RelatedSearch() {}

    public static void run(Bench bench) throws Exception {
        int orders = bench.scaled(1_000_000 / (1 + LINES));
        Service service = bench.rig().service();
        service.sql().run("""
                create table related_orders (id bigint primary key, customer text);
                create table related_lines (id bigint primary key, order_id bigint, quantity int);
                create index on related_lines (order_id)""");
        service.track("related_orders");
        service.track("related_lines");
        addOrders(service, 1, orders / 10);
        // The order loses one line and another moves away. Other orders lose a hundred, all in one transaction.
        service.sql().run("delete from related_lines where id = 11 or id between 1000 and 1110");
        service.sql().run("update related_lines set order_id = 2 where id = 12");

        double small = milliseconds(bench, service);
        addOrders(service, orders / 10 + 1, orders);
        bench.report()
                .compare(
                        "`related=true` for one order, in %,d entries".formatted(orders * (1 + LINES)),
                        "ms",
                        milliseconds(bench, service),
                        "itself, in a tenth of them",
                        small,
                        Target.atMost(1.5));
    }

    /** Checking the foreign key for each line would take longer than writing it. */
    private static void addOrders(Service service, int first, int last) throws Exception {
        service.sql().run("alter table related_lines drop constraint if exists of_order");
        service.sql().run("""
                do $$ begin
                  for low in %1$d..%2$d by %3$d loop
                    insert into related_orders select n, 'customer ' || n from generate_series(low, least(low + %3$d - 1, %2$d)) n;
                    insert into related_lines select n * 10 + line, n, line
                      from generate_series(low, least(low + %3$d - 1, %2$d)) n, generate_series(1, %4$d) line;
                    commit;
                  end loop;
                end $$""".formatted(first, last, ORDERS_PER_TRANSACTION, LINES));
        service.sql()
                .run(
                        "alter table related_lines add constraint of_order foreign key (order_id) references related_orders not valid");
    }

    private static double milliseconds(Bench bench, Service service) throws Exception {
        service.settle();
        double[] seconds = Timing.medians(
                bench.runs(),
                List.of(() -> Timing.seconds(() -> {
                    for (int call = 0; call < CALLS; call++) {
                        Check.count("related entries", 1 + LINES + 2, Searching.count(service, PATH, ""));
                    }
                })));
        return seconds[0] / CALLS * 1e3;
    }
}
