package dev.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Writers and clients that pull and push, which keep going through every fault, and the checks of what they end up with. */
final class Workload implements AutoCloseable {
    static final String SCHEMA = """
            create table account (id int primary key, balance int not null);
            create table ledger (id uuid primary key default gen_random_uuid(), note text)""";

    private static final TableName ACCOUNT = TableName.parse("account");
    private static final int WRITERS = 2;
    private static final int CLIENTS = 4;

    /** The writers' accounts. Each client has one of its own after these. */
    private static final int ACCOUNTS = 300;

    private static final Duration PAUSE = Duration.ofMillis(20);

    final AtomicLong commits = new AtomicLong();
    final AtomicLong failedWrites = new AtomicLong();
    final AtomicLong pages = new AtomicLong();
    final AtomicLong pushes = new AtomicLong();
    final AtomicLong retries = new AtomicLong();
    final AtomicLong restarts = new AtomicLong();

    private final TestDatabase db;
    private final Supplier<List<TestApi>> replicas;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<SyncClient> clients = new ArrayList<>();
    private final List<Pusher> pushers = new ArrayList<>();
    private final List<CompletableFuture<?>> running = new ArrayList<>();
    private volatile boolean going;

    Workload(TestDatabase db, Supplier<List<TestApi>> replicas) {
        this.db = db;
        this.replicas = replicas;
        for (int i = 0; i < CLIENTS; i++) {
            clients.add(new SyncClient(replicas.get().get(0), "table", ACCOUNT, "limit", 50));
            pushers.add(new Pusher(db, ACCOUNTS + i));
        }
        replicas.get().get(0).put("/v1/collections/uploads", Pusher.COLLECTION).ok();
    }

    void start() {
        going = true;
        for (int i = 0; i < WRITERS; i++) {
            var random = new Random(i + commits.get());
            repeat(() -> write(random));
        }
        for (int i = 0; i < CLIENTS; i++) {
            var client = clients.get(i);
            var pusher = pushers.get(i);
            repeat(() -> {
                push(pusher, ThreadLocalRandom.current().nextInt(4) == 0);
                pull(client);
            });
        }
    }

    /** Waits until more writes have committed and more pages have been served. */
    void awaitProgress(int more) {
        awaitCommits(more);
        long enough = pages.get() + more;
        await().atMost(Duration.ofMinutes(5)).until(() -> pages.get() >= enough || hasFailed());
    }

    void awaitCommits(int more) {
        long enough = commits.get() + more;
        await().atMost(Duration.ofMinutes(5)).until(() -> commits.get() >= enough || hasFailed());
    }

    /** Stops, checks every client against the table, and returns how many ledger rows the log had exactly once. */
    long stopAndCheck(boolean commitsWereLost) {
        going = false;
        running.forEach(CompletableFuture::join);
        running.clear();
        db.close();
        for (var pusher : pushers) {
            await().atMost(Duration.ofMinutes(5))
                    .pollDelay(Duration.ZERO)
                    .pollInSameThread()
                    .until(() -> push(pusher, false));
            pusher.assertEachAppliedOnce(db, commitsWereLost);
        }
        var accounts = SyncClient.rowsOf(db, "select * from account");
        for (var client : clients) {
            await().atMost(Duration.ofMinutes(5))
                    .pollInSameThread()
                    .until(() -> pull(client) && !client.hasMore() && !client.isBehind());
            assertThat(client.rows(ACCOUNT)).isEqualTo(accounts);
        }
        return checkLedger();
    }

    @Override
    public void close() {
        going = false;
        threads.shutdown();
    }

    /** Counts and sums the ids, so that a million of them need no memory and any loss or repeat shows. */
    private long checkLedger() {
        long count = 0;
        long sum = 0;
        Instant previousTime = Instant.MIN;
        long previousVersion = 0;
        String token = null;
        JsonNode page;
        do {
            page = anyReplica()
                    .get("/v1/changes", "table", "ledger", "since", token, "limit", 50_000)
                    .ok();
            for (JsonNode entry : page.get("items")) {
                var time = Instant.parse(entry.get("committedAt").asText());
                long version = entry.get("version").asLong();
                assertThat(Integer.signum(time.compareTo(previousTime)))
                        .isEqualTo(Long.signum(version - previousVersion));
                previousTime = time;
                previousVersion = version;
                if (entry.get("op").asText().equals("insert")) {
                    count++;
                    sum += Long.parseLong(entry.at("/key/id").asText().substring(0, 8), 16);
                } else {
                    assertThat(entry.path("reason").asText()).isEqualTo("tracking_started");
                }
            }
            token = page.get("next").asText();
        } while (page.get("hasMore").asBoolean());
        assertThat(count + " " + sum)
                .isEqualTo(db.string(
                        "select count(*) || ' ' || sum(('x' || left(id::text, 8))::bit(32)::int8) from ledger"));
        return count;
    }

    private boolean hasFailed() {
        return running.stream().anyMatch(CompletableFuture::isCompletedExceptionally);
    }

    private void repeat(Runnable step) {
        running.add(CompletableFuture.runAsync(
                () -> {
                    while (going) {
                        step.run();
                        LockSupport.parkNanos(PAUSE.toNanos());
                    }
                },
                threads));
    }

    private void write(Random random) {
        int id = random.nextInt(ACCOUNTS);
        String change = random.nextInt(5) == 0
                ? "delete from account where id = " + id
                : "insert into account values (%d, %d) on conflict (id) do update set balance = excluded.balance"
                        .formatted(id, random.nextInt());
        try {
            db.execute("begin; insert into ledger default values; " + change + "; commit");
            commits.incrementAndGet();
        } catch (IllegalStateException databaseDown) {
            failedWrites.incrementAndGet();
        }
    }

    /** Returns whether a page was applied. Any answer but a page, a 410 or a 503 fails the suite. */
    private boolean pull(SyncClient client) {
        var response = ask(() -> client.through(anyReplica()).request());
        if (response.isEmpty()) {
            return false;
        }
        if (response.get().status() == 410) {
            restarts.incrementAndGet();
            client.startOver();
            return false;
        }
        client.apply(response.get().ok());
        pages.incrementAndGet();
        return true;
    }

    /** Returns whether the device heard that its transaction is applied. Otherwise it sends the same one again. */
    private boolean push(Pusher pusher, boolean answerIsLost) {
        boolean applied = ask(() -> pusher.send(anyReplica()))
                .filter(answer -> !answerIsLost && pusher.accept(answer))
                .isPresent();
        pushes.addAndGet(applied ? 1 : 0);
        return applied;
    }

    /** Empty after a lost connection or a 503. */
    private Optional<TestResponse> ask(Supplier<TestResponse> request) {
        try {
            var response = request.get();
            if (response.status() != 503) {
                return Optional.of(response);
            }
        } catch (RuntimeException failure) {
            assertThat(failure).hasCauseInstanceOf(IOException.class);
        }
        retries.incrementAndGet();
        return Optional.empty();
    }

    private TestApi anyReplica() {
        var all = replicas.get();
        return all.get(ThreadLocalRandom.current().nextInt(all.size()));
    }
}
