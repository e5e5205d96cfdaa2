package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that ask much of a service with a 256 MB heap, and then stall. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrowdIT {
    private static final int CLIENTS = 150;

    private static TestDatabase db;
    private static ServiceProcess service;
    private static TableName table;
    private static TableName largeRows;
    private static TableName notes;

    private final List<Socket> sockets = Collections.synchronizedList(new ArrayList<>());

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db);
        table = service.api()
                .track(db.createTable("id int primary key, v text"))
                .table();
        db.execute("insert into " + table + " select id, repeat('x', 1500) from generate_series(1, 6000) id");
        largeRows = service.api()
                .track(db.createTable("id int primary key, v text"))
                .table();
        db.execute("insert into " + largeRows + " select id, repeat('x', 3000000) from generate_series(1, 6) id");
        notes = service.api()
                .track(db.createTable("id text primary key, v text"))
                .table();
        putCollection("notes", Map.of("table", notes, "where", "all", "write", List.of("insert")));
        putCollection("large", Map.of("table", largeRows, "where", "all"));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @AfterEach
    void hangUp() throws IOException {
        for (var socket : sockets) {
            socket.close();
        }
        await().until(() -> openRequests(service.api()) == 0);
        assertThat(service.output()).doesNotContain("OutOfMemoryError", "A request failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/changes", "/v1/changes/stream", "/v1/net-changes", "/v1/sync", "/v1/rows"})
    void servesThemAllAndThenFullPagesAgain(String path) throws Exception {
        var api = service.api();
        atOnce(CLIENTS, client -> sockets.add(api.openStalled(path, "table", table, "limit", 50_000)));
        assertThat(api.get("/v1/changes", "table", table).items()).isNotEmpty();
        hangUp();

        await().until(() ->
                api.get("/v1/changes", "table", table, "limit", 50_000).body().length() > 6_000_000);
    }

    @Test
    void servesOthersWhileSixUsersHoldAThousandUnfinishedPushes() throws Exception {
        var api = service.api();
        atOnce(6, user -> {
            var holder = api.asUser("holder" + user);
            for (int i = 0; i < 167; i++) {
                startUpload(holder, 250_000);
            }
        });

        assertApplies(api.asUser("other"), 400_000);
        var statuses = new ArrayList<Integer>();
        for (var socket : sockets) {
            if (socket.getInputStream().available() > 0) {
                statuses.add(TestApi.readStatus(socket));
            }
        }
        assertThat(statuses).hasSizeGreaterThan(800).isSubsetOf(429, 503).contains(429);
    }

    @Test
    void appliesPushesWhileTheLargestUploadStalls() throws Exception {
        var api = service.api();
        var stalled = startUpload(api, 10 << 20);

        atOnce(20, user -> assertApplies(api.asUser("user" + user), 400_000));
        assertApplies(api.asUser("large"), 9_000_000);

        stalled.getOutputStream().write(' ');
        assertThat(TestApi.readStatus(stalled)).isEqualTo(200);
    }

    @Test
    void handlesOneCallersLargeBodiesInTurn() throws Exception {
        var user = service.api().asUser("eager");
        atOnce(3, push -> assertApplies(user, 9_000_000));
    }

    @ParameterizedTest
    @CsvSource({"/v1/sync,1", "/v1/sync,62", "/v1/changes/stream,1"})
    void servesOthersWhileReadersOfLargeRowsStopReading(String path, int callers) throws Exception {
        var api = service.api();
        atOnce(62, reader -> {
            var socket = path.startsWith("/v1/sync")
                    ? api.asUser("reader" + reader % callers).sendHead("GET", path, "collection", "large")
                    : api.sendHead("GET", path, "table", largeRows);
            sockets.add(socket);
            assertThat(TestApi.readStatus(socket)).isIn(200, 429, 503);
        });

        var other = api.asUser("other");
        assertApplies(other, 100);
        // Among equals, room is taken back only from a reader that has stood still for a moment.
        var client = new SyncClient(other, "collection", "large");
        await().until(() -> {
            var answer = client.request();
            if (answer.status() != 503 || callers == 1) {
                client.apply(answer.ok());
            }
            return !client.hasMore();
        });
        assertThat(client.rows(largeRows))
                .hasSize(6)
                .allMatch(row -> row.get("v").asText().length() == 3_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rxdb", "watermelondb"})
    void countsTheAnswersThatOtherProtocolsClientsLeaveUnread(String protocol) throws Exception {
        var reader = service.api().asUser(protocol);
        var statuses = new ArrayList<Integer>();
        for (int i = 0; i < 12; i++) {
            var socket = reader.sendHead(
                    "GET", "/v1/" + protocol + "/large" + (protocol.equals("rxdb") ? "/" + largeRows.name() : ""));
            sockets.add(socket);
            statuses.add(TestApi.readStatus(socket));
        }

        assertThat(statuses).startsWith(200).isSubsetOf(200, 429);
        await().until(() -> openRequests(service.api()) < 7);
    }

    @Test
    void namesARowWhoseJsonIsTooLargeOnlyToItsMembers() {
        var api = service.api();
        var members = db.createTable("user_id text primary key, project int");
        var docs = db.createTable("id int primary key, project int, body text");
        db.execute("insert into " + members + " values ('ann', 1), ('bob', 2)");
        db.execute("insert into " + docs + " values (1, 1, repeat(chr(1), 6000000)), (2, 1, 'a'), (3, 2, 'b')");
        api.track(members);
        api.track(docs);
        var projects =
                Map.of("table", members, "column", "project", "where", Map.of("user_id", Map.of("claim", "sub")));
        putCollection("docs", Map.of("table", docs, "where", Map.of("project", Map.of("in", projects))));
        var bob = new SyncClient(api.asUser("bob"), "collection", "docs");
        assertThat(SyncClient.summary(bob.sync())).contains("upsert 3").doesNotContain("delete 1");

        db.execute("update " + members + " set project = 1");

        var items = bob.sync();
        assertThat(SyncClient.summary(items)).containsExactlyInAnyOrder("delete 1", "upsert 2", "delete 3");
        assertThat(items).filteredOn(item -> item.has("tooLarge")).hasSize(1);
    }

    @Test
    void cutsOffTransfersThatStandStill() throws Exception {
        try (var impatient = ServiceProcess.start(db, Map.of("TIDEMARK_LIMITS_STALL_SECONDS", "1"))) {
            var api = impatient.api();
            var download = api.openStalled("/v1/changes/stream", "table", largeRows);
            sockets.add(download);
            var upload = startUpload(api, 1000);

            assertThat(TestApi.readStatus(upload)).isEqualTo(503);
            await().until(() -> openRequests(api) == 0);
            assertThat(download.getInputStream().readAllBytes().length).isLessThan(18_000_000);
        }
    }

    @Test
    void syncsTheOtherRowsAndNamesOneThatIsTooLarge() {
        var api = service.api();
        var files = api.track(db.createTable("id int primary key, owner text, file bytea"))
                .table();
        putCollection("files", Map.of("table", files, "where", Map.of("owner", Map.of("claim", "sub"))));
        db.execute(
                "insert into " + files + " values (1, 'ann', 'a'), (2, 'ann', 'b'), (3, 'ann', 'c'), (4, 'bob', 'd')");
        var ann = new SyncClient(api.asUser("ann"), "collection", "files");
        ann.sync();

        db.execute("update " + files + " set file = convert_to(repeat('0123456789', 9000000), 'UTF8') where id = 2");

        var named = ann.sync().stream()
                .filter(item -> item.path("tooLarge").asBoolean())
                .toList();
        assertThat(SyncClient.summary(named)).containsExactly("delete 2");
        assertThat(ann.ids(files)).containsExactly(1, 3);
        assertThat(SyncClient.summary(new SyncClient(api.asUser("bob"), "collection", "files").sync()))
                .contains("upsert 4")
                .doesNotContain("delete 2");
        assertThat(api.get("/v1/rows", "table", files)
                        .assertProblem(413, "too_large")
                        .detail())
                .contains("{\"id\":2}");

        db.execute("update " + files + " set file = 'b' where id = 2");
        ann.sync();
        assertThat(ann.ids(files)).containsExactly(1, 2, 3);
    }

    private static int openRequests(TestApi api) {
        var metrics = api.anonymous().withHeader("Accept", "text/plain").get("/q/metrics");
        var gauge = Pattern.compile("(?m)^tidemark_requests_open (\\d+)").matcher(metrics.body());
        return Integer.parseInt(gauge.results().findFirst().orElseThrow().group(1));
    }

    private static void putCollection(String name, Map<String, ?> rule) {
        service.api()
                .put("/v1/collections/" + name, Map.of("tables", List.of(rule)))
                .ok();
    }

    /** Sends all but the last byte, which is to be a space, of a push of this size. */
    private Socket startUpload(TestApi caller, int bytes) throws IOException {
        var socket =
                caller.withHeader("Content-Length", Integer.toString(bytes)).sendHead("POST", "/v1/push");
        sockets.add(socket);
        var push = push(1);
        socket.getOutputStream().write((push + " ".repeat(bytes - 1 - push.length())).getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    private static void assertApplies(TestApi caller, int bytes) {
        var result = caller.post("/v1/push", push(bytes)).ok().at("/results/0");
        assertThat(result.path("status").asText()).isEqualTo("applied");
    }

    private static String push(int bytes) {
        return """
                {"collection": "notes", "clientId": "c", "transactions": [{"id": "%1$s", "mutations": [
                  {"table": "%2$s", "op": "insert", "values": {"id": "%1$s", "v": "%3$s"}}]}]}""".formatted(UUID.randomUUID(), notes, "x".repeat(bytes));
    }

    private interface Client {
        void run(int number) throws IOException;
    }

    private static void atOnce(int clients, Client client) throws Exception {
        var threads = Executors.newFixedThreadPool(clients);
        try {
            var calls = IntStream.range(0, clients)
                    .<Callable<Integer>>mapToObj(number -> () -> {
                        client.run(number);
                        return number;
                    })
                    .toList();
            for (var call : threads.invokeAll(calls)) {
                call.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
