package dev.tidemark.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class KeysTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void showsASecretOnceAndStoresOnlyItsHash() {
        var created = api.post(
                        "/v1/keys",
                        Map.of("role", "Auditor", "tables", List.of("Orders"), "schemas", List.of("\"A b\"")))
                .assertStatus(201)
                .json();
        var secret = created.get("key").asText();

        assertThat(created.get("tables")).hasToString("[\"public.orders\"]");
        assertThat(api.as(secret).get("/v1/me").ok().get("schemas")).isEqualTo(created.get("schemas"));
        assertThat(api.as(secret).get("/v1/me").ok().get("keyId")).isEqualTo(created.get("id"));
        assertThat(api.get("/v1/keys").body())
                .contains(created.get("id").asText())
                .doesNotContain(secret);
        assertThat(db.strings(
                        "select k::text from tidemark.api_key k union all select e::text from tidemark.admin_event e"))
                .isNotEmpty()
                .noneMatch(row -> row.contains(secret));
    }

    @Test // G7
    void onlyAnAdminManagesKeys() {
        api.anonymous().get("/v1/keys").assertProblem(401, "unauthenticated");
        api.as("tmk_unknown").get("/v1/keys").assertProblem(401, "unauthenticated");
        api.withNewKey(Map.of("role", "auditor")).get("/v1/keys").assertProblem(403, "forbidden");
        api.asUser("u1", Map.of("groups", List.of("admin"))).get("/v1/keys").assertProblem(403, "forbidden");
        api.withNewKey(Map.of("role", "admin")).get("/v1/keys").assertStatus(200);
    }

    @Test // G7
    void aRevokedKeyStopsAtOnce() {
        var key = api.post("/v1/keys", Map.of("role", "admin")).ok();
        var holder = api.as(key.get("key").asText());
        var id = key.get("id").asText();
        holder.get("/v1/keys").assertStatus(200);

        api.delete("/v1/keys/" + id).assertStatus(204);

        holder.get("/v1/keys").assertProblem(401, "unauthenticated");
        api.delete("/v1/keys/" + id).assertProblem(404, "not_found");
        assertThat(db.strings("select action from tidemark.admin_event where subject = ? order by id", id))
                .containsExactly("key.create", "key.revoke");
    }

    @Test // G7
    void noticesAKeyThatAnotherReplicaRevoked() {
        var key = api.post("/v1/keys", Map.of("role", "admin")).ok();
        var holder = api.as(key.get("key").asText());
        holder.get("/v1/keys").assertStatus(200);

        db.execute(
                "delete from tidemark.api_key where id = ?::uuid", key.get("id").asText());

        await().until(() -> holder.get("/v1/keys").status() == 401);
    }

    @Test // G7
    void aKeyAndItsStreamsEndWhenItExpires() {
        var table = api.track(db.createTable("id int primary key")).table();
        var key = api.post("/v1/keys", Map.of("role", "auditor", "expiresAt", "2099-03-01"))
                .ok();
        assertThat(key.get("expiresAt").asText()).startsWith("2099-03-01T00:00:00");
        assertThat(api.get("/v1/keys").items())
                .anyMatch(listed -> key.get("expiresAt").equals(listed.get("expiresAt")));
        var holder = api.as(key.get("key").asText());
        db.execute(
                "update tidemark.api_key set expires_at = now() + '3 s' where id = ?::uuid",
                key.get("id").asText());

        try (var events = holder.withHeader("Accept", "text/event-stream")
                .open(BodyHandlers.ofLines(), "/v1/changes/stream", "table", table)
                .body()) {
            assertThat(events).anyMatch(line -> line.contains("unauthenticated"));
        }

        assertThat(holder.get("/v1/me").assertProblem(401, "unauthenticated").detail())
                .contains("expired at");
    }

    @Test
    void refusesAnExpiryThatHasPassedOrIsNoTime() {
        for (String time : List.of("2020-01-01T00:00:00Z", "soon", "")) {
            var answer = api.post("/v1/keys", Map.of("role", "auditor", "expiresAt", time));
            assertThat(answer.assertProblem(400, "invalid_request").detail()).contains("expiresAt");
        }
    }

    @Test // G7
    void takesNoCookieWithoutSingleSignOn() {
        var key = api.post("/v1/keys", Map.of("role", "admin")).ok().get("key").asText();
        var browser = api.anonymous().withHeader("X-Requested-With", "console");

        browser.withHeader("Cookie", "tidemark_session=" + key).get("/v1/me").assertProblem(401, "unauthenticated");
        assertThat(browser.get("/session").ok().get("singleSignOn").asBoolean()).isFalse();
        browser.get("/session/start").assertStatus(404);
    }

    @Test // G7: an empty list must not turn into "everything".
    void refusesRestrictionsThatWouldNotRestrict() {
        api.post("/v1/keys", Map.of("role", "auditor", "tables", List.of())).assertProblem(400, "invalid_request");
        api.post("/v1/keys", Map.of("role", "admin", "tables", List.of("t"))).assertProblem(400, "invalid_request");
        api.post("/v1/keys", Map.of("role", "user")).assertProblem(400, "invalid_request");
    }
}
