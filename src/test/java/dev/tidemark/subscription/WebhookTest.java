package dev.tidemark.subscription;

import static dev.tidemark.subscription.Subscribed.json;
import static dev.tidemark.subscription.Subscribed.summaries;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.feed.OneTable;
import dev.tidemark.subscription.Receiver.Post;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class WebhookTest extends OneTable {
    private final Receiver receiver = new Receiver();

    @Inject
    Subscriptions subscriptions;

    @Inject
    Sealer sealer;

    @Inject
    Database database;

    @Inject
    ObjectMapper mapper;

    @AfterEach
    void stopReceiving() {
        receiver.close();
    }

    @Test
    void pagesVerifyWithTheStandardLibraryAlsoAcrossARotation() throws Exception {
        write("insert into % values (1, 'é\"')");
        try (var subscribed = subscribe(receiver, ", 'start': 'snapshot'")) {
            String first = subscribed.created().get("secret").asText();
            receiver.awaitItems(1);
            String second = subscribed.post("rotate-secret").ok().get("secret").asText();
            write("insert into % values (2)");

            assertThat(summaries(receiver.awaitItems(2))).containsExactly("snapshot 1", "insert 2");
            Post before = receiver.accepted.get(0);
            Post after = receiver.accepted.get(1);
            assertThat(before.path()).isEqualTo("/hook?from=test");
            new Webhook(first).verify(before.body(), before.headers());
            new Webhook(first).verify(after.body(), after.headers());
            new Webhook(second).verify(after.body(), after.headers());
            assertThatThrownBy(() -> new Webhook(second).verify(before.body(), before.headers()))
                    .isInstanceOf(WebhookVerificationException.class);

            String shown = api.put(subscribed.path(), subscribed.status().get("definition"))
                            .ok()
                    + api.get("/v1/subscriptions").body()
                    + db.strings("select e::text from tidemark.admin_event e where subject = ?", subscribed.name());
            assertThat(shown)
                    .contains("subscription.set", "subscription.rotate")
                    .doesNotContain("whsec_");
        }
    }

    @Test
    void aSecretOfTheAdminsOwnSignsAndStaysOutOfEvents() throws Exception {
        String secret = "whsec_" + Base64.getEncoder().encodeToString(new byte[24]);
        String definition = "{'tables': ['%s'], 'webhook': {'url': '%s', 'secret': '%s'}}";
        assertThat(api.put("/v1/subscriptions/short", json(definition, table, receiver.url(), "whsec_c2hvcnQ="))
                        .detail())
                .contains("24 to 64 bytes");
        try (var subscribed = Subscribed.to(api, definition, table, receiver.url(), secret)) {
            write("insert into % values (1)");
            receiver.awaitItems(1);
            new Webhook(secret)
                    .verify(
                            receiver.accepted.get(0).body(),
                            receiver.accepted.get(0).headers());
            assertThat(db.string("select details::text from tidemark.admin_event where subject = ?", subscribed.name()))
                    .doesNotContain("whsec_");
        }
    }

    @Test
    void aTokenInTheUrlStaysOutOfEvents() {
        try (var subscribed = subscribe(receiver, "")) {
            String document = "{'subscriptions': {'%s': {'tables': ['%s'], 'webhook': {'url': '%s&code=2'}}}}";
            api.put("/v1/config", json(document, subscribed.name(), table, receiver.url()))
                    .ok();

            assertThat(db.strings(
                                    "select e::text from tidemark.admin_event e where strpos(e::text, ?) > 0",
                                    subscribed.name())
                            .toString())
                    .contains("subscription.set", "config.apply", "http://127.0.0.1:")
                    .doesNotContain("from=test");
        }
    }

    @Test
    void aDefinitionThatAnotherReplicaSavesHoldsFromTheNextCommit() throws Exception {
        var added = db.createTable("id int primary key");
        api.track(added);
        try (var moved = new Receiver();
                var subscribed = subscribe(receiver, "")) {
            write("insert into % values (1)");
            await().until(() -> subscribed.status().hasNonNull("deliveredAt"));
            var definition = mapper.readValue(
                    json("{'tables': ['%s', '%s'], 'webhook': {'url': '%s'}}", table, added, moved.url()),
                    SubscriptionDefinition.class);
            var prepared = subscriptions.prepare(sealer.awaitFresh(), subscribed.name(), definition, false);
            // A PUT would also tell this replica's dispatcher.
            database.transaction(connection -> {
                subscriptions.save(connection, Caller.admin("test"), prepared);
                return true;
            });
            write("insert into " + added.sql() + " values (2); insert into % values (3)");

            assertThat(summaries(moved.awaitItems(2))).containsExactly("insert 2", "insert 3");
            assertThat(summaries(receiver.items())).containsExactly("insert 1");
        }
    }

    @Test
    void aRefusedPageIsRetriedUnchangedAndNoRedirectIsFollowed() {
        receiver.answer = post -> 307;
        try (var subscribed = subscribe(receiver, "")) {
            write("insert into % values (1)");
            assertThat(subscribed
                            .awaitState("retrying")
                            .at("/lastError/message")
                            .asText())
                    .contains("307", "not followed");
            write("insert into % values (2)");
            receiver.answer = post -> 200;

            assertThat(summaries(receiver.awaitItems(2))).containsExactly("insert 1", "insert 2");
            assertThat(receiver.accepted)
                    .extracting(Post::id)
                    .doesNotHaveDuplicates()
                    .startsWith(receiver.seen.get(0).id());
            assertThat(receiver.seen).extracting(Post::path).doesNotContain("/elsewhere");
            subscribed.awaitState("active");
        }
    }

    @Test
    void aReceiverThatHangsHoldsUpNobodyElse() {
        var release = new CompletableFuture<Integer>();
        try (var slow = new Receiver();
                var held = subscribe(slow, "");
                var served = subscribe(receiver, "")) {
            slow.answer = post -> release.join();
            write("insert into % values (1)");
            await().until(() -> !slow.seen.isEmpty());
            write("insert into % select generate_series(2, 5000)");

            assertThat(receiver.awaitItems(5000))
                    .extracting(item -> item.at("/key/id").asInt())
                    .isSorted()
                    .hasSize(5000);
            await().until(() -> served.status().at("/lag/since").isNull());
            assertThat(held.status().at("/lag/seconds").asDouble()).isPositive();
            release.complete(204);
            assertThat(slow.awaitItems(5000)).isEqualTo(receiver.items());
        }
    }

    @Test
    void aPauseHoldsChangesBackAndRepeatsNothing() {
        try (var subscribed = subscribe(receiver, "")) {
            write("insert into % values (1)");
            receiver.awaitItems(1);
            subscribed.post("pause").ok();
            write("insert into % values (2)");
            assertThat(subscribed.status().at("/lag/since").isTextual()).isTrue();
            assertThat(receiver.items()).hasSize(1);
            subscribed.read().assertProblem(409, "conflict");

            subscribed.post("resume").ok();
            assertThat(summaries(receiver.awaitItems(2))).containsExactly("insert 1", "insert 2");
        }
    }

    @Test
    void pagesShrinkToFitAndAnEntryThatCannotStopsDelivery() {
        receiver.answer = post -> post.body().length() > 3000 ? 413 : 204;
        try (var subscribed = subscribe(receiver, "")) {
            write(
                    "insert into % select n, repeat('x', case n when 20 then 5000 else 1 end) from generate_series(1, 21) n");

            JsonNode error = subscribed.awaitState("failed").get("lastError");
            assertThat(error.get("code").asText()).isEqualTo("too_large");
            assertThat(receiver.items()).hasSize(19);

            subscribed.rewind(error.get("skipTo").asText()).ok();
            assertThat(summaries(receiver.awaitItems(20)))
                    .doesNotHaveDuplicates()
                    .endsWith("insert 19", "insert 21");
        }
    }

    @Test
    void aRestoredCopyOfTheDatabaseDeliversNothingUntilItIsResumed() {
        try (var subscribed = subscribe(receiver, "")) {
            db.execute("update tidemark.subscription set home = 'another' where name = ?", subscribed.name());
            db.execute("update tidemark.generation set value = value + 1 where owner = 'catalog'");
            assertThat(subscribed.awaitState("failed").at("/lastError/code").asText())
                    .isEqualTo("restored");

            subscribed.post("resume").ok();
            write("insert into % values (1)");
            assertThat(summaries(receiver.awaitItems(1))).containsExactly("insert 1");
        }
    }

    private Subscribed subscribe(Receiver at, String more) {
        return Subscribed.to(api, "{'tables': ['%s'], 'webhook': {'url': '%s'}" + more + "}", table, at.url());
    }
}
