package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pushes with refs, {@code add} and {@code check}, beside the same writes to the same tracked tables over JDBC. */
final class AppPush {
    private static final String USER = "user-0";

    private final Bench bench;
    private final Service service;
    private final int transactions;

    private AppPush(Bench bench) throws Exception {
        this.bench = bench;
        service = bench.rig().service();
        transactions = bench.scaled(1_000);
        service.sql().run("""
                create table app_orders (
                  id serial primary key, technician text not null, title text not null, visits int not null default 0);
                create table app_tasks (id serial primary key, order_id int not null references app_orders, title text);
                create index on app_orders (technician);
                create index on app_tasks (order_id)""");
        service.track("app_orders");
        service.track("app_tasks");
        service.admin().send("PUT", "/v1/collections/app_push", """
                {"tables": [
                  {"table": "app_orders", "where": {"technician": {"claim": "sub"}}, "write": ["insert", "update"],
                   "writeColumns": ["technician", "title", "visits"], "writeWhere": "all", "check": {"visits": {"gte": 0}}},
                  {"table": "app_tasks", "write": ["insert"], "where": {"order_id": {"in":
                    {"table": "app_orders", "column": "id", "where": {"technician": {"claim": "sub"}}}}}}]}""");
        service.settle();
    }

    static void run(Bench bench) throws Exception {
        var push = new AppPush(bench);
        push.compare(
                "orders, each with a task by `ref`",
                id -> """
                {"table": "app_orders", "op": "insert", "ref": "%1$s", "values": {"technician": "%2$s", "title": "Boiler"}},
                {"table": "app_tasks", "op": "insert", "values": {"title": "Drain"}, "refs": {"order_id": "%1$s"}}""".formatted(UUID.randomUUID(), USER),
                push::insertOverJdbc,
                "select count(distinct order_id) from app_tasks");
        push.compare(
                "updates with `add`",
                id -> "{\"table\": \"app_orders\", \"op\": \"update\", \"key\": {\"id\": %d}, \"add\": {\"visits\": 1}}"
                        .formatted(id),
                () -> push.updateOverJdbc("visits = visits + 1"),
                "select count(*) from app_orders where visits = 1");
        push.compare(
                "hand-overs with `check`",
                id -> """
                {"table": "app_orders", "op": "update", "key": {"id": %d},
                 "values": {"technician": "other"}, "base": {"technician": "%s"}}""".formatted(id, USER),
                () -> push.updateOverJdbc("technician = 'other'"),
                "select count(*) from app_orders where technician = 'other'");
    }

    /** Takes the mutations for the order with an id, and a query that counts the transactions that had their effect. */
    private void compare(String what, IntFunction<String> mutations, Timing.Action overJdbc, String count)
            throws Exception {
        double[] rates = Timing.medians(
                3 * bench.runs(), List.of(() -> rate(overHttp(mutations), count), () -> rate(overJdbc, count)));
        bench.report()
                .compare(
                        "Push of %,d %s".formatted(transactions, what),
                        "/s",
                        rates[0],
                        "JDBC",
                        rates[1],
                        Target.atLeast(0.5));
    }

    private double rate(Timing.Action writes, String count) throws Exception {
        service.sql().run("""
                delete from app_tasks;
                delete from app_orders;
                insert into app_orders select n, '%s', 'Boiler' from generate_series(1, %d) n;
                select setval('app_orders_id_seq', %2$d)""".formatted(USER, transactions));
        // Without statistics for these rows, both contenders would scan the table for each key.
        service.sql().run("vacuum analyze app_orders, app_tasks");
        service.catchUp();
        double seconds = Timing.seconds(writes);
        Check.count("transactions", transactions, service.sql().number(count));
        return transactions / seconds;
    }

    private Timing.Action overHttp(IntFunction<String> mutations) throws Exception {
        var user = service.user(USER);
        String body = IntStream.rangeClosed(1, transactions)
                .mapToObj(
                        id -> "{\"id\": \"%s\", \"mutations\": [%s]}".formatted(UUID.randomUUID(), mutations.apply(id)))
                .collect(Collectors.joining(
                        ",", "{\"collection\": \"app_push\", \"clientId\": \"bench\", \"transactions\": [", "]}"));
        return () -> user.send("POST", "/v1/push", body)
                .required("results")
                .forEach(result ->
                        Check.that(result.path("status").asText().equals("applied"), "A push failed: " + result));
    }

    private void insertOverJdbc() throws Exception {
        var connection = service.sql().connection();
        connection.setAutoCommit(false);
        try (var order = connection.prepareStatement(
                        "insert into app_orders (technician, title) values (?, 'Boiler') returning id");
                var task = connection.prepareStatement("insert into app_tasks (order_id, title) values (?, 'Drain')")) {
            for (int i = 0; i < transactions; i++) {
                order.setString(1, USER);
                try (var key = order.executeQuery()) {
                    key.next();
                    task.setInt(1, key.getInt(1));
                }
                task.executeUpdate();
                connection.commit();
            }
        } finally {
            connection.setAutoCommit(true);
        }
    }

    private void updateOverJdbc(String change) throws Exception {
        try (var statement =
                service.sql().connection().prepareStatement("update app_orders set " + change + " where id = ?")) {
            for (int id = 1; id <= transactions; id++) {
                statement.setInt(1, id);
                statement.executeUpdate();
            }
        }
    }
}
