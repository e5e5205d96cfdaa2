package dev.tidemark.subscription;

import static dev.tidemark.subscription.Subscribed.json;
import static dev.tidemark.subscription.Subscribed.summaries;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.feed.OneTable;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class AcknowledgedTest extends OneTable {
    @Inject
    SubscriptionMetrics metrics;

    @Test
    void aPageComesAgainUntilItIsAcknowledged() {
        write("insert into % values (0)");
        try (var subscribed = subscribe("")) {
            write("insert into % values (1), (2), (3)");

            var first = subscribed.read("limit", 2);
            assertThat(summaries(first.items())).containsExactly("insert 1", "insert 2");
            assertThat(first.items())
                    .extracting(item -> item.get("last").asBoolean())
                    .containsExactly(false, false);
            assertThat(subscribed.read("limit", 2).items()).isEqualTo(first.items());
            assertThat(subscribed.status().at("/lag/since").isTextual()).isTrue();

            var second = subscribed.read("since", first.ok().get("next").asText());
            assertThat(summaries(second.items())).containsExactly("insert 3");
            subscribed.ack(second.ok().get("next").asText()).assertStatus(204);
            subscribed.ack(first.ok().get("next").asText()).assertStatus(204);

            assertThat(subscribed.read().items()).isEmpty();
            assertThat(subscribed.status().at("/lag/seconds").asDouble(-1)).isZero();
            assertThat(feed.changes("since", subscribed.status().get("position").asText()))
                    .isEmpty();
        }
    }

    @Test
    void itemsAreThoseOfTheFeedWithAnId() {
        write("insert into % values (1, 'a'); update % set v = 'b'; update % set id = 2; delete from %; truncate %");
        try (var subscribed = subscribe(", 'start': '" + start + "'")) {
            var items = subscribed.read().items();
            assertThat(items)
                    .extracting(item -> ((ObjectNode) item).remove("id").asText())
                    .doesNotHaveDuplicates();
            assertThat(items).hasSize(6).isEqualTo(feed.changes("since", start));

            subscribed.ack(items.get(3).get("token").asText()).assertStatus(204);
            assertThat(summaries(subscribed.drain())).containsExactly("delete 2", "truncate");
        }
    }

    @Test
    void aWaitEndsWithTheNextChange() {
        try (var subscribed = subscribe("")) {
            var waiting = api.getAsync(subscribed.path() + "/changes", "wait", 60);
            write("insert into % values (1)");
            assertThat(summaries(waiting.join().items())).containsExactly("insert 1");
        }
    }

    @Test
    void filtersApplyButErasuresComeUnasked() {
        try (var subscribed = subscribe(", 'op': ['UPDATE'], 'column': 'v', 'where': {'n': {'gt': 5}}")) {
            write("insert into % values (1, 'a', 1), (2, 'a', 9); update % set v = 'b'; update % set n = n + 1");
            api.post("/v1/erasures", json("{'table': '%s', 'key': {'id': 1}, 'columns': ['v']}", table))
                    .ok();

            assertThat(summaries(subscribed.drain())).containsExactly("update 2", "erase");
        }
    }

    @Test
    void followsARenameAndASwap() {
        try (var subscribed = subscribe("")) {
            write("alter table % rename to " + table.name() + "_old");
            db.execute("insert into " + table + "_old values (1)");
            assertThat(subscribed.status().at("/definition/tables/0").asText()).isEqualTo(table + "_old");
            assertThat(summaries(subscribed.drain())).containsExactly("ddl", "insert 1");

            write("create table % (id int primary key)");
            api.track(table);
            write("insert into % values (2)");
            db.execute("insert into " + table + "_old values (3)");
            assertThat(summaries(subscribed.drain())).endsWith("insert 2", "insert 3");
        }
    }

    @Test
    void aSecondPutKeepsThePositionAndARewindMovesIt() {
        try (var subscribed = subscribe("")) {
            write("insert into % values (1)");
            api.put(subscribed.path(), json("{'tables': ['%s'], 'maxLag': ' p1d '}", table))
                    .ok();
            String stale = subscribed.read().ok().get("next").asText();
            var delivered = subscribed.drain();
            assertThat(summaries(delivered)).containsExactly("insert 1");

            subscribed.post("pause").ok();
            subscribed.read().assertProblem(409, "conflict");
            assertThat(subscribed.rewind(start).ok().get("state").asText()).isEqualTo("paused");
            subscribed.post("resume").ok();
            subscribed.ack(stale).assertProblem(409, "conflict");
            assertThat(subscribed.drain()).isEqualTo(delivered);

            subscribed.rewind(delivered.get(0).get("committedAt").asText()).ok();
            assertThat(subscribed.read().items()).isEqualTo(delivered);
            subscribed.rewind(" NOW ").ok();
            assertThat(subscribed.drain()).isEmpty();
        }
    }

    @Test
    void aGapShowsInTheStateAndInThePagesWhateverTheFilter() {
        try (var subscribed = subscribe(", 'op': ['insert']")) {
            api.delete("/v1/tables/" + table).ok();
            assertThat(subscribed.state()).isEqualTo("incomplete");
            write("insert into % values (1)");
            api.track(table);
            write("insert into % values (2)");

            JsonNode page = subscribed.take(10);
            assertThat(page.at("/gaps/0/reason").asText()).isEqualTo("tracking_stopped");
            assertThat(page.get("items")).hasSize(1);
            JsonNode status = subscribed.status();
            assertThat(status.get("state").asText()).isEqualTo("incomplete");
            assertThat(status.get("gaps")).isEqualTo(page.get("gaps"));
            assertThat(status.at("/lastError/code").asText()).isEqualTo("gap");
            assertThat(subscribed.post("resume").ok().get("state").asText()).isEqualTo("active");
        }
    }

    @Test
    void retentionWaitsUpToMaxLag() {
        try (var subscribed = subscribe("")) {
            write("insert into % values (1)");
            write("insert into % values (2)");
            subscribed.take(1);
            api.track(table, json("{'retention': 'PT0S'}"));
            api.post("/v1/retention/run", null).ok();
            assertThat(summaries(feed.changes())).containsExactly("insert 2");
            assertThat(summaries(subscribed.read().items())).containsExactly("insert 2");

            api.put(subscribed.path(), json("{'tables': ['%s'], 'maxLag': 'PT0S'}", table))
                    .ok();
            api.post("/v1/retention/run", null).ok();
            api.track(table, json("{'retention': 'P1D'}"));
            write("insert into % values (3)");

            assertThat(subscribed.state()).isEqualTo("failed");
            assertThat(subscribed.status().at("/lastError/code").asText()).isEqualTo("token_expired");
            metrics.read();
            assertThat(api.withHeader("Accept", "text/plain").get("/q/metrics").body())
                    .contains("tidemark_subscription_lag_seconds{subscription=\"" + subscribed.name())
                    .contains("tidemark_subscription_state{state=\"failed\",subscription=\"" + subscribed.name());
            subscribed.read().assertProblem(410, "token_expired");
            subscribed.post("resume").assertProblem(410, "token_expired");
            subscribed.rewind(start).assertProblem(410, "token_expired");

            subscribed.post("resume", "partial", true).ok();
            assertThat(summaries(subscribed.drain())).containsExactly("insert 3");
            assertThat(subscribed.status().at("/gaps/0/reason").asText()).isEqualTo("purged");
        }
    }

    @Test
    void aTableThatADocumentNamesIsAGapUntilItIsTracked() {
        var later = db.createTable("id int primary key");
        api.put("/v1/config", json("{'subscriptions': {'%s': {'tables': ['%s', '%s']}}}", table.name(), table, later))
                .ok();
        try (var subscribed = new Subscribed(api, table.name(), NullNode.getInstance())) {
            assertThat(subscribed.state()).isEqualTo("incomplete");
            assertThat(subscribed.status().at("/gaps/0/table").asText()).isEqualTo(later.toString());

            api.track(later);
            db.insert(later, 1);
            assertThat(summaries(subscribed.drain())).endsWith("insert 1");
            assertThat(subscribed.state()).isEqualTo("active");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'tables': []}                                    | tables is empty
            {'tables': ['never_tracked']}                     | is not tracked
            {'tables': ['%s'], 'schema': 'public'}            | More than one
            {'tables': ['%s'], 'column': 'nope'}              | captured column named
            {'tables': ['%s'], 'where': {'nope': 1}}          | nope
            {'maxLag': '7 days'}                              | maxLag was "7 days"
            {'start': 'later'}                                | start is not now, snapshot, a time or a token
            {'webhook': {}}                                   | does not start with http
            {'webhook': {'url': 'ftp://127.0.0.1/x'}}         | does not start with http
            {'webhook': {'url': 'http://a b/'}}               | is not a URL
            {'webhook': {'url': 'http://me:pw@127.0.0.1/'}}   | holds a login
            {'kafka': {'bootstrapServers': 'no-port'}}        | not a list of host:port
            {'kafka': {'bootstrapServers': '127.0.0.1:0', 'properties': {'security.protocol': 'sasl_ssl'}}} | needs a login
            {'kafka': {'bootstrapServers': '127.0.0.1:0', 'properties': {'ssl.keystore.certificate.chain': 'BEGIN PRIVATE KEY'}}} | holds a private key
            """)
    void aBadDefinitionIsRefusedWithItsCause(String definition, String cause) {
        String path = "/v1/subscriptions/" + table.name();
        var answer = api.put(path, json(definition, table));
        assertThat(answer.status()).isIn(400, 404);
        assertThat(answer.detail()).contains(cause);
        api.get(path).assertProblem(404, "not_found");
    }

    @Test
    void onlyAdminsReachSubscriptions() {
        try (var subscribed = subscribe("")) {
            var auditor = subscribed.through(api.withNewKey(Map.of("role", "auditor")));
            auditor.read().assertProblem(403, "forbidden");
            auditor.post("pause").assertProblem(403, "forbidden");
        }
    }

    private Subscribed subscribe(String more) {
        return Subscribed.to(api, "{'tables': ['%s']" + more + "}", table);
    }
}
