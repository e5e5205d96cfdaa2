package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.UUID;

/** Single-row transactions in one push, beside the same inserts into the same tracked table over JDBC. */
public final class Push {
    private static final String OWNER = "user-0";

    private final Service service;
    private final Items target;
    private final Items source;
    private final int transactions;

    private Push(Bench bench) throws Exception {
        service = bench.rig().service();
        transactions = bench.scaled(1_000);
        target = Items.tracked(service, "pushed");
        service.shareByOwner(target.name());
        source = Items.create(service.sql(), "push_source");
        source.insert(1, transactions);
        service.sql().run("update push_source set owner = '" + OWNER + "'");
    }

    public static void run(Bench bench) throws Exception {
        var push = new Push(bench);
        push.service.settle();
        double[] rates = Timing.medians(
                3 * bench.runs(), List.of(() -> push.rate(push.overHttp()), () -> push.rate(push.overJdbc())));
        bench.report()
                .compare(
                        "Push of %,d single-row transactions".formatted(push.transactions),
                        "/s",
                        rates[0],
                        "JDBC",
                        rates[1],
                        Target.atLeast(0.5));
    }

    /** Sends a push whose transactions insert these JSON rows, one each, and checks that all applied. */
    private static Timing.Action inserting(Http user, String table, List<String> rows) {
        List<String> transactions = rows.stream()
                .map(row -> """
                {"id": "%s", "mutations": [{"table": "public.%s", "op": "insert", "values": %s}]}""".formatted(UUID.randomUUID(), table, row))
                .toList();
        String body = """
                {"collection": "%s", "clientId": "bench", "transactions": [%s]}""".formatted(table, String.join(",", transactions));
        return () -> {
            var results = user.send("POST", "/v1/push", body).required("results");
            Check.count("results", rows.size(), results.size());
            results.forEach(
                    result -> Check.that(result.path("status").asText().equals("applied"), "A push failed: " + result));
        };
    }

    private double rate(Timing.Action inserts) throws Exception {
        service.sql().run("delete from " + target.name());
        service.catchUp();
        double seconds = Timing.seconds(inserts);
        Check.count("rows", transactions, service.sql().number("select count(*) from " + target.name()));
        return transactions / seconds;
    }

    private Timing.Action overHttp() throws Exception {
        return inserting(
                service.user(OWNER),
                target.name(),
                service.sql().texts("select to_json(t) from " + source.name() + " t"));
    }

    private Timing.Action overJdbc() {
        return () -> {
            try (var insert = service.sql().connection().prepareStatement(target.insertOne(1))) {
                for (int id = 1; id <= transactions; id++) {
                    insert.setLong(1, id);
                    insert.executeUpdate();
                }
            }
        };
    }
}
