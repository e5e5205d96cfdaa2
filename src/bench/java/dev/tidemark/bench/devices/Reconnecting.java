package dev.tidemark.bench.devices;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Service;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Many clients come back at once to a replica that has just started, each a little behind. Beside that, as many new
 * clients load just as many rows from one. Both pay for a cold JVM.
 */
public final class Reconnecting {
    private static final int ROWS_PER_TABLE = 3;
    private static final int MOST_TRIES = 30;

    private final Bench bench;
    private final String database;
    private final int users;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger putOff = new AtomicInteger();

    private Reconnecting(Bench bench) throws SQLException {
        this.bench = bench;
        database = bench.rig().newDatabase();
        users = bench.scaled(2_000);
    }

    public static void run(Bench bench) throws Exception {
        var crowd = new Reconnecting(bench);
        var tokens = crowd.fallBehind();
        double returning = crowd.afterRestart(tokens::get);
        int putOff = crowd.putOff.get();
        double loading = crowd.afterRestart(user -> "");
        bench.report()
                .compare(
                        "%,d clients reconnect at once after a restart, CPU".formatted(crowd.users),
                        "ms",
                        returning,
                        "Sending new clients the same rows",
                        loading,
                        Target.atMost(3));
        bench.report().figure("Their requests that were told to retry", "requests", putOff);
    }

    /** Each user syncs while it has nothing, and then gets a few notes and tasks. */
    private List<String> fallBehind() throws Exception {
        try (Service service = bench.rig().start(database)) {
            Projects.create(service);
            service.sql()
                    .run("insert into members select 'user-' || n, n from generate_series(0, %d) n".formatted(users));
            Projects.track(service);
            Projects.define(
                    service, "app", Projects.rule("notes", Projects.OWN), Projects.rule("tasks", Projects.TASKS));
            var tokens = new ArrayList<String>();
            for (int user = 0; user < users; user++) {
                tokens.add(new Device(service.user("user-" + user), "app")
                        .sync("upsert", 0)
                        .since());
            }
            service.sql().run("""
                    do $$ begin for n in 1..%1$d loop
                      insert into notes values (n, 'user-' || n %% %2$d, 'Note');
                      insert into tasks values (n, n %% %2$d, 'Task');
                      if n %% 10 = 0 then commit; end if;
                    end loop; end $$""".formatted(ROWS_PER_TABLE * users, users));
            service.seal();
            service.settle();
            return tokens;
        }
    }

    private double afterRestart(IntFunction<String> since) throws Exception {
        try (Service service = bench.rig().start(database)) {
            var callers = new ArrayList<Http>();
            for (int user = 0; user < users; user++) {
                callers.add(service.user("user-" + user));
            }
            return Device.cpuMillis(service, () -> {
                var loops = IntStream.range(0, users)
                        .mapToObj(user -> sync(callers.get(user), since.apply(user)))
                        .toList();
                for (var rows : loops) {
                    Check.count("rows", 2 * ROWS_PER_TABLE, rows.join());
                }
            });
        }
    }

    /** Gives the number of rows that the loop brought. */
    private CompletableFuture<Integer> sync(Http user, String since) {
        var request = HttpRequest.newBuilder(user.uri("/v1/sync?collection=app" + since))
                .header("Authorization", user.authorization())
                .build();
        return send(request, MOST_TRIES).thenCompose(page -> {
            int rows = Device.count(page, "\"op\":\"upsert");
            return Http.valueOf(page, "hasMore").equals("false")
                    ? CompletableFuture.completedFuture(rows)
                    : sync(user, "&since=" + Http.valueOf(page, "next")).thenApply(more -> rows + more);
        });
    }

    private CompletableFuture<String> send(HttpRequest request, int triesLeft) {
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenCompose(answer -> {
            if (answer.statusCode() == 200) {
                return CompletableFuture.completedFuture(answer.body());
            }
            var wait = answer.headers().firstValueAsLong("Retry-After");
            Check.that(
                    List.of(429, 503).contains(answer.statusCode()) && wait.isPresent() && triesLeft > 0,
                    "A client got " + answer.statusCode() + " " + answer.body());
            putOff.incrementAndGet();
            return CompletableFuture.supplyAsync(
                            () -> request, CompletableFuture.delayedExecutor(wait.getAsLong(), TimeUnit.SECONDS))
                    .thenCompose(again -> send(again, triesLeft - 1));
        });
    }
}
