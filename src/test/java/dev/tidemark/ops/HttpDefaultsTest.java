package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.testing.LoopbackProxy;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestTokens;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@QuarkusTest
class HttpDefaultsTest {
    @Inject
    TestApi api;

    @Inject
    TestDatabase db;

    @Test // G7
    void aSharedCacheNeverServesOneCallersAnswerToAnother(@TempDir Path directory) throws Exception {
        assumeTrue(LoopbackProxy.isInstalled("nginx"));
        try (var nginx = LoopbackProxy.nginx(directory, api.base().getPort())) {
            var admin = new TestApi(URI.create("http://127.0.0.1:" + nginx.port()));
            admin.anonymous().get("/q/openapi");
            assertThat(admin.anonymous().get("/q/openapi").header("X-Cache")).isEqualTo("HIT");

            admin.get("/v1/keys").assertStatus(200);
            admin.anonymous().get("/v1/keys").assertProblem(401, "unauthenticated");
            admin.asUser("u1").get("/v1/keys").assertProblem(403, "forbidden");
            assertThat(admin.get("/v1/keys").assertStatus(200).header("X-Cache"))
                    .isEqualTo("MISS");
        }
    }

    @Test
    void answersNotModifiedOnlyWhileThePageIsTheSame() {
        var table = db.createTable("id int primary key, v text");
        api.track(table);
        db.insert(table, 1, "old");
        var range = new Object[] {
            "table", table, "until", api.readerFromNow("table", table).token()
        };
        var holder =
                api.withHeader("If-None-Match", api.get("/v1/changes", range).header("ETag"));

        assertThat(holder.get("/v1/changes", range).assertStatus(304).body()).isEmpty();
        holder.anonymous().get("/v1/changes", range).assertProblem(401, "unauthenticated");

        db.insert(table, 2, "new");
        assertThat(holder.get("/v1/changes", "table", table).assertStatus(200).body())
                .contains("new");
    }

    @Test
    void compressesOnlyAnswersThatAreWorthIt() throws IOException {
        var gzip = api.withHeader("Accept-Encoding", "gzip");
        for (int i = 0; i < 10; i++) {
            assertThat(gzip.post("/v1/keys", Map.of("role", "auditor")).header("Content-Encoding"))
                    .isNull();
        }

        try (var body = new GZIPInputStream(
                gzip.open(BodyHandlers.ofInputStream(), "/v1/keys").body())) {
            assertThat(TestJson.MAPPER.readTree(body).get("items")).hasSizeGreaterThanOrEqualTo(10);
        }
    }

    @Test
    void readsJsonThatIsSentAsAFormOrWithNoType() {
        api.withHeader("Content-Type", null)
                .put("/v1/tables/" + db.createTable("id int primary key"), null)
                .ok();
        api.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/v1/keys", Map.of("role", "auditor"))
                .assertStatus(201);
    }

    @Test
    void refusesABodyThatIsTooLargeOrTooDeep() {
        api.post("/v1/keys", " ".repeat(11 << 20)).assertProblem(413, "too_large");
        api.post("/v1/keys", "{\"other\": " + "[".repeat(300) + "]".repeat(300) + "}")
                .assertProblem(413, "too_large");
        api.anonymous().post("/v1/keys", " ".repeat(2 << 20)).assertProblem(401, "unauthenticated");
        api.get("/v1/keys").assertStatus(200);
    }

    @Test
    void readsBodiesFromAClientThatOffersHttp2() throws Exception {
        var client = HttpClient.newHttpClient();
        var keys = HttpRequest.newBuilder(api.base().resolve("/v1/keys"))
                .header("Authorization", "Bearer " + TestTokens.ADMIN_KEY);
        assertThat(client.send(keys.build(), BodyHandlers.ofString()).statusCode())
                .isEqualTo(200);

        for (int padding : new int[] {0, 0, 1 << 20}) {
            // A token that is not remembered yet is verified while the body arrives.
            var asUser = keys.copy()
                    .setHeader(
                            "Authorization",
                            "Bearer "
                                    + TestTokens.jwt(
                                            "u1", Map.of(), Instant.now().plusSeconds(600)));
            var body = BodyPublishers.ofString("{\"role\": \"auditor\"}" + " ".repeat(padding));

            assertThat(client.send(keys.copy().POST(body).build(), BodyHandlers.ofString())
                            .body())
                    .contains("tmk_");
            assertThat(client.send(asUser.POST(body).build(), BodyHandlers.ofString())
                            .body())
                    .contains("forbidden");
        }
        assertThat(client.send(keys.POST(BodyPublishers.noBody()).build(), BodyHandlers.ofString())
                        .body())
                .contains("The body is empty");
    }

    @Test
    void countsABodyOfUnknownLength() throws Exception {
        for (int size : new int[] {1 << 20, 11 << 20}) {
            var body = ("{\"role\": \"auditor\"}" + " ".repeat(size)).getBytes(StandardCharsets.UTF_8);
            var request = HttpRequest.newBuilder(api.base().resolve("/v1/keys"))
                    .header("Authorization", "Bearer " + TestTokens.ADMIN_KEY)
                    .version(HttpClient.Version.HTTP_1_1)
                    .expectContinue(true)
                    .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));

            assertThat(HttpClient.newHttpClient()
                            .send(request.build(), BodyHandlers.ofString())
                            .body())
                    .contains(size > 10 << 20 ? "too_large" : "tmk_");
        }
    }

    @Test
    void readsUnescapedPunctuationAndNamesAStrayPercentSign() throws IOException {
        assertThat(rawGet("/v1/keys?key={\"id\":7}")).contains(" 400 ", "'key' is not a parameter");
        assertThat(rawGet("/v1/{\"a\"}")).contains(" 404 ", "not_found");
        assertThat(rawGet("/v1/keys?q=100%")).contains(" 400 ", "%25");
        assertThat(rawGet("/v1/changes?actor=José")).contains(" 400 ", "beyond ASCII");
        assertThat(rawGet("/v1/100%")).contains(" 400 ");
    }

    @Test
    void allowsOnlyTheConfiguredOrigins() {
        var page = api.withHeader("Origin", "https://app.example.com");
        var preflight = page.anonymous().send("OPTIONS", "/v1/keys", null).assertStatus(204);

        assertThat(preflight.header("Access-Control-Allow-Headers")).contains("Authorization");
        assertThat(page.anonymous().get("/v1/keys").header("Access-Control-Allow-Origin"))
                .isEqualTo("https://app.example.com");
        assertThat(api.withHeader("Origin", "https://other.example.com")
                        .get("/v1/keys")
                        .assertStatus(200)
                        .header("Access-Control-Allow-Origin"))
                .isNull();
    }

    @Test
    void exportsEveryMetricThatTheAlertsAndTheManualName() throws IOException {
        api.anonymous().get("/v1/tables/private_name/nothing").assertStatus(401);
        // The counters of cleanups and pushes appear with the first one.
        api.post("/v1/retention/run", null).ok();
        var table = api.track(db.createTable("id int primary key")).table().name();
        var rule = Map.of("table", table, "where", "all", "write", List.of("insert"));
        api.put("/v1/collections/" + table, Map.of("tables", List.of(rule))).ok();
        api.asUser("u1").post("/v1/push", """
                {"collection": "%1$s", "clientId": "c", "transactions": [{"id": "t", "mutations": [
                  {"table": "%1$s", "op": "insert", "key": {"id": 1}, "values": {"id": 1}}]}]}
                """.formatted(table)).ok();
        api.put("/v1/subscriptions/" + table, Map.of("tables", List.of(table))).ok();
        var exported = await().until(
                        () -> api.anonymous()
                                .withHeader("Accept", "text/plain")
                                .get("/q/metrics")
                                .body(),
                        metrics -> metrics.contains("\ntidemark_subscription_state"));
        api.delete("/v1/subscriptions/" + table).assertStatus(204);
        var named = Files.readString(Path.of("k8s/alerts.yaml")) + Files.readString(Path.of("docs/operations.md"));

        assertThat(Pattern.compile("\\b(tidemark|http_server)_[a-z]+_[a-z_]+")
                        .matcher(named)
                        .results())
                .isNotEmpty()
                .allSatisfy(metric -> assertThat(exported).containsPattern("(?m)^" + metric.group() + "[ {]"));
        assertThat(exported).contains("tidemark_database_reachable 1.0").doesNotContain("private_name");
    }

    /** The JDK's client would refuse these URLs itself. */
    private String rawGet(String target) throws IOException {
        var request = "GET " + target + " HTTP/1.0\r\nAuthorization: Bearer " + TestTokens.ADMIN_KEY + "\r\n\r\n";
        try (var socket = new Socket(api.base().getHost(), api.base().getPort())) {
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
