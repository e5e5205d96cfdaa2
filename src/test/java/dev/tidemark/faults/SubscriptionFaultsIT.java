package dev.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Times;
import dev.tidemark.subscription.KafkaBroker;
import dev.tidemark.subscription.Receiver;
import dev.tidemark.subscription.Subscribed;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.Shell;
import dev.tidemark.testing.SystemPostgres;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A webhook, a Kafka topic and a consumer follow one table through two replicas while things break. After each fault,
 * each has every entry of the log, in order once repeats are removed by id. It is run by .ci/suites/31-subscription-faults.
 */
@EnabledIfSystemProperty(named = "faults", matches = "short|long")
class SubscriptionFaultsIT {
    private static final boolean LONG = "long".equals(System.getProperty("faults"));
    private static final int ROWS_PER_COMMIT = LONG ? 200 : 20;
    private static final String TOPIC = "tidemark.public.ledger";

    @TempDir
    Path scratch;

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final Receiver receiver = new Receiver();
    private final List<JsonNode> fetched = new CopyOnWriteArrayList<>();
    private final AtomicLong commits = new AtomicLong();
    private final StringBuilder report = new StringBuilder(
            "| Fault | Entries so far | Repeats: webhook | Kafka | Consumer |\n|---|--:|--:|--:|--:|\n");
    private volatile TestApi api;
    private SystemPostgres postgres;
    private Relay relay;
    private TestDatabase db;
    private KafkaBroker broker;
    private String start;
    private Subscribed consumer;

    @Test
    void everyReceiverGetsEveryChangeInOrder() throws Exception {
        started.push(receiver);
        broker = remember(new KafkaBroker(scratch));
        postgres = remember(SystemPostgres.create(scratch, Map.of()));
        relay = remember(new Relay(postgres.port()));
        db = new TestDatabase(relay.port(), "postgres", "postgres");
        db.execute("create table ledger (id int generated always as identity primary key)");
        ServiceProcess first = startReplica();
        api = first.api();
        start = api.track(TableName.parse("ledger")).readerFromNow().token();
        broker.createTopic(TOPIC, Map.of());
        var hook = Subscribed.to(api, "{'tables': ['ledger'], 'webhook': {'url': '%s'}}", receiver.url());
        var topic = Subscribed.to(api, "{'tables': ['ledger'], 'kafka': {'bootstrapServers': '%s'}}", broker.address());
        consumer = Subscribed.to(api, "{'tables': ['ledger']}");
        ServiceProcess second = startReplica();

        survive("None, with two replicas", () -> {});
        assertThat(receiver.items()).doesNotHaveDuplicates();
        survive("The receiver goes down", () -> {
            receiver.kill();
            hook.awaitState("retrying");
            receiver.start();
        });
        survive("`kill -9` of the broker", () -> {
            broker.close();
            awaitCommits();
            broker.start();
        });
        survive("`kill -9` of the replica, with a page on its way", () -> {
            api = second.api();
            whileAPageIsOnItsWay(first::kill);
        });
        survive("PostgreSQL crash", () -> {
            postgres.close();
            postgres.start();
        });
        if (LONG) {
            ServiceProcess third = startReplica();
            survive("SIGSTOP of the replica, with a page on its way", () -> {
                api = third.api();
                whileAPageIsOnItsWay(() -> Shell.run("sh", "-c", "kill -STOP " + second.pid()));
                int before = receiver.accepted.size();
                await().until(() -> receiver.accepted.size() > before + 2);
                Shell.run("sh", "-c", "kill -CONT " + second.pid());
            });
        }
        System.out.println(report);

        promoteALaggingStandby();
        for (var pushed : List.of(hook, topic)) {
            await().untilAsserted(() -> {
                JsonNode status = pushed.through(api).status();
                assertThat(status.get("state").asText() + " "
                                + status.at("/lastError/code").asText())
                        .isEqualTo("failed token_diverged");
            });
        }
        assertThat(consumer.through(api)
                        .awaitState("incomplete")
                        .at("/lastError/code")
                        .asText())
                .isEqualTo("failover");
        hook.through(api).post("resume").ok();
        db.execute("insert into ledger overriding system value values (-1)");
        await().until(() -> Subscribed.summaries(receiver.items()).contains("insert -1"));
    }

    @AfterEach
    void stopEverything() throws Exception {
        for (AutoCloseable each : started) {
            each.close();
        }
    }

    private void promoteALaggingStandby() throws IOException {
        var standby = remember(postgres.copy(true));
        survive("None", () -> {});
        postgres.close();
        standby.start().promote();
        relay.switchTo(standby.port());
        db.close();
    }

    private void whileAPageIsOnItsWay(Runnable fault) {
        var arrived = new CompletableFuture<Boolean>();
        var answer = new CompletableFuture<Integer>();
        receiver.answer = post -> {
            arrived.complete(true);
            return answer.join();
        };
        await().until(arrived::isDone);
        fault.run();
        answer.complete(204);
    }

    private void survive(String name, Runnable fault) {
        var load = Executors.newScheduledThreadPool(2);
        try {
            var unusedWriter = load.scheduleWithFixedDelay(this::write, 0, 50, TimeUnit.MILLISECONDS);
            var unusedReader = load.scheduleWithFixedDelay(this::fetch, 0, 100, TimeUnit.MILLISECONDS);
            awaitCommits();
            fault.run();
            awaitCommits();
        } finally {
            load.shutdown();
            await().until(load::isTerminated);
        }
        List<String> logged =
                await().ignoreExceptionsInstanceOf(AssertionError.class).until(this::loggedIds, Objects::nonNull);
        assertThat(logged).hasSize((int) db.number("select count(*) from ledger"));
        String last = logged.get(logged.size() - 1);
        fetched.addAll(consumer.through(api).drain());
        var posted = await().until(() -> ids(receiver.items()), ids -> ids.contains(last));
        var produced = broker
                .readUntil(
                        TOPIC,
                        records -> records.stream()
                                .anyMatch(record -> KafkaBroker.header(record, "tidemark-id")
                                        .equals(last)))
                .stream()
                .map(record -> KafkaBroker.header(record, "tidemark-id"))
                .toList();
        report.append("| " + name + " | " + logged.size());
        for (List<String> received : List.of(posted, produced, ids(fetched))) {
            assertThat(received.stream().distinct().toList()).as(name).isEqualTo(logged);
            report.append(" | ").append(received.size() - logged.size());
        }
        report.append(" |\n");
    }

    private List<String> loggedIds() {
        return api.withHeader("Accept", "application/x-ndjson")
                .get("/v1/changes", "table", "ledger", "since", start)
                .assertStatus(200)
                .body()
                .lines()
                .map(TestJson::parse)
                .map(entry -> entry.get("version") + "-" + entry.get("position") + "-"
                        + Times.micros(Instant.parse(entry.get("committedAt").asText())))
                .toList();
    }

    private void write() {
        try {
            db.execute("insert into ledger select from generate_series(1, " + ROWS_PER_COMMIT + ")");
            commits.incrementAndGet();
        } catch (IllegalStateException databaseDown) {
            db.close();
        }
    }

    private void fetch() {
        try {
            TestResponse page = consumer.through(api).read();
            if (page.status() == 200) {
                fetched.addAll(page.items());
                consumer.through(api).ack(page.json().get("next").asText());
            }
        } catch (UncheckedIOException replicaDown) {
            // The next read goes to the other one.
        }
    }

    private void awaitCommits() {
        long before = commits.get();
        await().until(() -> commits.get() >= before + 10);
    }

    private ServiceProcess startReplica() {
        var replica = ServiceProcess.start(db);
        started.push(replica::kill);
        return replica;
    }

    private <T extends AutoCloseable> T remember(T server) {
        started.push(server);
        return server;
    }

    private static List<String> ids(List<JsonNode> items) {
        return items.stream().map(item -> item.get("id").asText()).toList();
    }
}
