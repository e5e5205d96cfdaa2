package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.UUID;

/** Single-row transactions in one push, beside the same writes to the same tracked table over JDBC. */
public final class Push {
    /**
     * One kind of write, in both forms.
     *
     * @param members an SQL expression on a source row {@code t}, for the members that follow a mutation's op
     * @param statement takes the row's id
     * @param written a condition on the rows that the writes leave
     */
    private record Write(String op, String members, String statement, String written) {}

    private static final String OWNER = "user-0";
    private static final String BY_MEMBERSHIP = "pushed_by_members";
    private static final String KEY = "'\"key\": {\"id\": ' || id || '}, '";

    private final Bench bench;
    private final Service service;
    private final Items target;
    private final Items source;
    private final int transactions;

    private Push(Bench bench) throws Exception {
        this.bench = bench;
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
        String byOwner = push.target.name();
        var insert = new Write("insert", "'\"values\": ' || to_json(t)", push.target.insertOne(1), "true");
        var update = new Write(
                "update",
                KEY
                        + " || format('\"values\": {\"quantity\": %s}, \"base\": {\"quantity\": %s}', quantity + 1, quantity)",
                push.target.updateWhere() + "id = ?",
                "quantity = id % 100 + 1");
        var delete =
                new Write("delete", KEY + " || '\"base\": ' || to_json(t)", "delete from pushed where id = ?", "true");
        push.service.settle();
        push.compare("transactions", byOwner, insert);
        push.compare("updates", byOwner, update);
        push.compare("deletes", byOwner, delete);
        push.shareByMembership();
        push.compare("inserts, by membership", BY_MEMBERSHIP, insert);
        push.compare("updates, by membership", BY_MEMBERSHIP, update);
        AppPush.run(bench);
    }

    private void shareByMembership() throws Exception {
        service.sql().run("""
                create table push_members (member text, team text, primary key (member, team));
                insert into push_members select 'user-' || n / 10, 'user-' || n % 10 from generate_series(0, 9999) n""");
        service.track("push_members");
        service.admin().send("PUT", "/v1/collections/" + BY_MEMBERSHIP, """
                {"tables": [{"table": "pushed", "write": ["insert", "update"], "where": {"owner": {"in":
                  {"table": "push_members", "column": "team", "where": {"member": {"claim": "sub"}}}}}}]}""");
        service.settle();
    }

    private void compare(String what, String collection, Write write) throws Exception {
        double[] rates = Timing.medians(
                3 * bench.runs(),
                List.of(() -> rate(write, overHttp(collection, write)), () -> rate(write, overJdbc(write))));
        bench.report()
                .compare(
                        "Push of %,d single-row %s".formatted(transactions, what),
                        "/s",
                        rates[0],
                        "JDBC",
                        rates[1],
                        Target.atLeast(0.5));
    }

    private double rate(Write write, Timing.Action writes) throws Exception {
        service.sql().run("delete from " + target.name());
        if (!write.op().equals("insert")) {
            service.sql().run("insert into " + target.name() + " table " + source.name());
            // Without statistics for these rows, both contenders would scan the table for each key.
            service.sql().run("vacuum analyze " + target.name());
        }
        service.catchUp();
        double seconds = Timing.seconds(writes);
        Check.count(
                "rows",
                write.op().equals("delete") ? 0 : transactions,
                service.sql().number("select count(*) from " + target.name() + " where " + write.written()));
        return transactions / seconds;
    }

    /** Sends a push with a transaction for each source row, and checks that all applied. */
    private Timing.Action overHttp(String collection, Write write) throws Exception {
        var user = service.user(OWNER);
        List<String> each = service.sql().texts("select " + write.members() + " from " + source.name() + " t").stream()
                .map(members -> """
                {"id": "%s", "mutations": [{"table": "public.%s", "op": "%s", %s}]}""".formatted(UUID.randomUUID(), target.name(), write.op(), members))
                .toList();
        String body = """
                {"collection": "%s", "clientId": "bench", "transactions": [%s]}""".formatted(collection, String.join(",", each));
        return () -> {
            var results = user.send("POST", "/v1/push", body).required("results");
            Check.count("results", transactions, results.size());
            results.forEach(
                    result -> Check.that(result.path("status").asText().equals("applied"), "A push failed: " + result));
        };
    }

    private Timing.Action overJdbc(Write write) {
        return () -> {
            try (var statement = service.sql().connection().prepareStatement(write.statement())) {
                for (int id = 1; id <= transactions; id++) {
                    statement.setLong(1, id);
                    statement.executeUpdate();
                }
            }
        };
    }
}
