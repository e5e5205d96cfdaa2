package dev.tidemark.push;

import static dev.tidemark.push.Device.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A schema in Supabase's style, with policies and defaults that read the JWT, works as it stands. */
@QuarkusTest
class RowSecurityTest {
    private static final String ANN = "00000000-0000-0000-0000-00000000000a";
    private static final String BOB = "00000000-0000-0000-0000-00000000000b";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private SampleApp app;
    private String auth;
    private String role;
    private Device ann;
    private Device bob;
    private JsonNode created;

    @BeforeEach
    void installAndShareAList() throws IOException {
        auth = db.createSchema();
        role = db.createRole();
        app = SampleApp.install(
                db,
                api,
                "supabase-style",
                text -> text.replaceAll("\\bauth\\b", auth).replace("authenticated", role));
        ann = app.device(ANN);
        bob = app.device(BOB);
        created = ann.expect(
                "applied",
                app.op("insert", "lists", "'ref': 'l', 'values': {'title': 'Shopping'}"),
                app.op("insert", "items", "'ref': 'i', 'values': {'body': 'Milk'}, 'refs': {'list_id': 'l'}"));
        app.run("insert into shares values (1, '" + BOB + "')");
    }

    @Test
    void defaultsSeeTheUserAndTheRole() {
        assertThat(created.at("/rows/0/row/owner").asText()).isEqualTo(ANN);
        assertThat(created.at("/rows/1/row/author").asText()).isEqualTo(ANN);
        assertThat(created.at("/rows/1/row/written_as").asText()).isEqualTo(role);
        assertThat(api.get("/v1/changes", "table", app.table("items"), "op", "insert")
                        .items())
                .extracting(entry -> entry.path("actor").asText())
                .containsExactly(ANN);
    }

    @Test // G7
    void policiesAndGrantsRefuseWhatTheRulesWouldAllow() {
        var rename = app.op("update", "lists", "'key': {'id': 1}, 'values': {'title': 'Mine'}, 'force': true");
        var remove = app.op("delete", "items", "'force': true, 'key': " + created.at("/refs/i"));

        assertThat(List.of(
                        bob.expect("rejected", rename),
                        bob.expect("rejected", remove),
                        bob.expect("rejected", app.op("insert", "items", "'values': {'list_id': 1, 'body': 'spam'}")),
                        ann.expect("rejected", app.op("update", "lists", "'key': {'id': 1}, 'add': {'likes': 1}"))))
                .allMatch(result -> result.at("/problem/code").asText().equals("forbidden"));
        assertThat(app.column("title || likes", "lists")).containsExactly("Shopping0");

        ann.expect("applied", rename, remove);
        assertThat(app.column("body", "items")).isEmpty();
    }

    @Test
    void aRowNeedNotBeVisibleToTheRoleThatInsertsIt() {
        app.run("""
                create policy mine on shares for select using (user_id = %1$s.uid());
                grant select on shares to %2$s;
                alter policy read on lists using (id in (select list_id from shares));
                revoke select on items from %2$s""".formatted(auth, role));
        var work = transaction(
                "t1",
                app.op("insert", "lists", "'ref': 'l2', 'values': {'title': 'Garden'}"),
                app.op("insert", "items", "'ref': 'i2', 'values': {'body': 'Seeds'}, 'refs': {'list_id': 'l2'}"));

        var result = ann.push(work).get(0);

        assertThat(result.path("status").asText()).as("%s", result).isEqualTo("applied");
        assertThat(result.at("/rows/1/row/list_id")).isEqualTo(result.at("/refs/l2/id"));
        assertThat(result.at("/rows/1/row/written_as").asText()).isEqualTo(role);
        assertThat(ann.push(work).get(0).path("refs")).isEqualTo(result.path("refs"));
        assertThat(app.column("title", "lists")).containsExactly("Shopping", "Garden");
        ann.expect("rejected", app.op("insert", "items", "'values': {'body': 'spam'}, 'refs': {'list_id': 'l2'}"));
        bob.expect(
                "rejected",
                app.op("insert", "items", "'values': {'body': 'Weeds', 'list_id': " + result.at("/refs/l2/id") + "}"));
        assertThat(app.column("body", "items")).containsExactlyInAnyOrder("Milk", "Seeds");
    }

    @Test // G7
    void anOlderRowDoesNotPassForAnInsertThatATriggerSkipped() {
        app.run("""
                alter table items alter id set default '%s';
                create function skip() returns trigger language plpgsql as 'begin return null; end';
                create trigger skip before insert on items for each row execute function skip();
                revoke select on items from %s""".formatted(created.at("/refs/i/id").asText(), role));

        var result = ann.expect("rejected", app.op("insert", "items", "'values': {'body': 'Tea', 'list_id': 1}"));

        assertThat(result.at("/problem/detail").asText()).contains("skipped the insert");
    }

    @Test
    void readsAndMembershipsGoByTheCollectionAndNotByPolicies() {
        bob.expect("applied", app.op("insert", "items", "'values': {'list_id': 1, 'body': 'Tea'}"));
        var client = app.client(BOB);
        client.sync();

        assertThat(client.rows(app.table("lists"))).hasSize(1);
        assertThat(bob.expect("applied", app.op("call", "my_lists", "'args': {}"))
                        .at("/calls/0/result"))
                .isEmpty();
        assertThat(ann.expect("applied", app.op("call", "my_lists", "'args': {}"))
                        .at("/calls/0/result"))
                .hasToString("[\"Shopping\"]");
    }

    @Test
    void workWaitsWhileTheRoleIsMissing() {
        var work = transaction("t1", app.op("insert", "lists", "'values': {'title': 'Later'}"));
        db.execute("alter role " + role + " rename to " + role + "_gone");

        assertThat(ann.push(work).get(0).at("/problem/detail").asText()).contains("collection's role");
        assertThat(ann.statuses(work)).containsExactly("retry");
        assertThat(app.description().at("/warnings/0").asText()).contains("no role " + role);

        db.execute("alter role " + role + "_gone rename to " + role);
        assertThat(ann.statuses(work)).containsExactly("applied");
    }
}
