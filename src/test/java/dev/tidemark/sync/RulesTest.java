package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.log.token.Token;
import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7: a user gets only the rows, keys and columns that the collection grants. */
@QuarkusTest
class RulesTest extends WorkspaceFixture {

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.todos values (1, 'ann', 'a', 'hush'), (2, 'bob', 'b', 'hush'), (3, 'cy', 'c', 'hush');
                insert into $.docs values (10, 1, 'doc');
                insert into $.members values ('ann', 1)""");
    }

    @Test
    void sendsOwnRowsWithListedColumnsOnly() {
        var ann = app.synced("ann");
        app.run("insert into $.todos values (4, 'ann', 'd', 'hush'), (5, 'bob', 'e', 'hush')");

        assertThat(summary(ann.sync())).containsExactly("upsert 4");
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, owner, title from $.todos where owner = 'ann'"));
    }

    @Test
    void saysNothingWhenOnlyAHiddenColumnChanges() {
        var ann = app.synced("ann");
        app.run("update $.todos set memo = 'changed'");

        assertThat(ann.sync()).isEmpty();
    }

    @Test // G7
    void saysNothingWhenOnlyAnUncapturedColumnChangesEvenToAUserWhoGetsAllTheOthers() {
        app.run("alter table $.todos add password text, add draft text");
        api.put("/v1/tables/" + app.todos, "{\"excludeColumns\": [\"draft\"]}").ok();
        app.define(Workspace.rule("todos", Workspace.OWN, "\"columns\": \"all\""));
        var ann = app.synced("ann");

        app.run("update $.todos set password = 'changed'");
        app.run("update $.todos set draft = 'changed'");

        assertThat(ann.sync()).isEmpty();
    }

    @Test
    void movesARowBetweenUsersWithoutTellingEitherOfAnothersKeys() {
        var ann = app.synced("ann");
        var bob = app.synced("bob");
        app.run("update $.todos set owner = 'bob', title = 'for bob' where id = 1; delete from $.todos where id = 3");

        var annsItems = ann.sync();

        assertThat(summary(annsItems)).containsExactly("delete 1");
        assertThat(annsItems).asString().doesNotContain("bob");
        assertThat(summary(bob.sync())).containsExactly("upsert 1");
    }

    @Test
    void withholdsAnOldVersionOfARowThatIsNoLongerTheUsers() {
        var ann = app.synced("ann");
        app.run("update $.todos set title = 'edited' where id = 1");
        app.run("insert into $.todos values (4, 'ann'), (5, 'ann')");
        app.run("update $.todos set owner = 'bob' where id = 1");

        assertThat(summary(ann.sync("limit", 1))).containsExactly("delete 1", "upsert 4", "upsert 5");
    }

    @Test
    void hidesARowThatWasTheUsersOnlyInsideATransaction() {
        var ann = app.synced("ann");
        app.run("insert into $.todos values (4, 'ann'); update $.todos set owner = 'bob' where id = 4");

        assertThat(ann.sync()).isEmpty();
    }

    @Test
    void refusesAnotherUsersTokenAndAnAlteredOne() {
        var token = app.synced("ann").token();
        var parsed = Token.parse("since", token);
        byte[] payload = parsed.payload().clone();
        payload[payload.length - 1] ^= 1;
        var altered = parsed.with(Token.Purpose.SYNC, payload);

        api.asUser("bob")
                .get("/v1/sync", "collection", app.name, "since", token)
                .assertProblem(400, "invalid_token");
        api.asUser("ann")
                .get("/v1/sync", "collection", app.name, "since", altered)
                .assertProblem(400, "invalid_token");
    }

    @Test
    void keepsUsersToCollectionsAndAuditorsToTheirTables() {
        var ann = api.asUser("ann");
        var auditor = api.withNewKey(Map.of("role", "auditor", "tables", List.of(app.docs.toString())));

        ann.get("/v1/sync").assertProblem(403, "forbidden");
        ann.get("/v1/sync", "table", app.todos).assertProblem(403, "forbidden");
        ann.get("/v1/sync/stream", "schema", app.name).assertProblem(403, "forbidden");
        auditor.get("/v1/sync", "table", app.todos).assertProblem(403, "forbidden");
        auditor.get("/v1/sync", "collection", app.name).assertProblem(403, "forbidden");
        assertThat(summary(new SyncClient(auditor, "table", app.docs).sync())).containsExactly("upsert 10");
    }

    @Test
    void reloadsOnlyTheTableWhoseClaimChanged() {
        app.define(rule("todos", OWN), rule("docs", "{\"project\": {\"claim\": \"projects\"}}"));
        app.run("insert into $.docs values (20, 2, 'other')");
        var ann = app.synced("ann");
        assertThat(ann.ids(app.docs)).isEmpty();

        ann.through(api.asUser("ann", Map.of("projects", List.of(1, 2)))).sync();
        assertThat(ann.through(api.asUser("ann", Map.of("projects", List.of(2, 1), "unused", 1)))
                        .sync())
                .isEmpty();
        var items =
                ann.through(api.asUser("ann", Map.of("projects", List.of(2)))).sync();

        assertThat(summary(items)).containsExactly("clear " + app.docs, "upsert 20");
    }

    @Test
    void reloadsOnlyTheTableWhoseRuleChanged() {
        var ann = app.synced("ann");

        app.define(rule("todos", OWN, "\"columns\": [\"id\", \"owner\"]"), rule("docs", IN_PROJECT));
        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos, "upsert 1");
        assertThat(ann.rows(app.todos)).asString().doesNotContain("title");

        app.define(rule("docs", IN_PROJECT));
        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos);

        app.define(rule("docs", IN_PROJECT), rule("todos", OWN));
        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos, "upsert 1");
    }

    @Test
    void reloadsNothingForColumnsThatTheUserNeverHad() {
        var ann = app.synced("ann");
        app.run("alter table $.todos drop memo; alter table $.docs add note text; alter table $.members drop role");

        assertThat(ann.sync()).isEmpty();
    }

    @Test
    void closesAccessWhenARulesColumnOrTableGoes() {
        var ann = app.synced("ann");
        app.run("alter table $.todos drop owner; drop table $.members");

        assertThat(summary(ann.sync())).containsExactlyInAnyOrder("clear " + app.todos, "clear " + app.docs);
    }

    @Test
    void reloadsATableWhoseLogNoLongerSaysWhoseARowWas() {
        var ann = app.synced("ann");
        app.run("delete from $.todos where id in (1, 2)");
        for (int id : List.of(1, 2)) {
            api.post(
                            "/v1/erasures",
                            Map.of("table", app.todos.toString(), "key", Map.of("id", id), "columns", List.of("owner")))
                    .ok();
        }

        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos);
    }

    @Test
    void letsOnlyAnAdminViewACollectionAsAUser() {
        var asBob = "{\"sub\": \"bob\"}";

        assertThat(summary(new SyncClient(api, "collection", app.name, "claims", asBob).sync()))
                .containsExactly("upsert 2");
        assertThat(new SyncClient(api, "collection", app.name).sync()).hasSize(4);
        api.asUser("ann")
                .get("/v1/sync", "collection", app.name, "claims", asBob)
                .assertProblem(403, "forbidden");
        api.withNewKey(Map.of("role", "auditor"))
                .get("/v1/sync", "collection", app.name, "claims", asBob)
                .assertProblem(403, "forbidden");
        api.get("/v1/sync", "collection", app.name, "claims", "bob").assertProblem(400, "invalid_request");
        api.get("/v1/sync", "table", app.todos, "claims", asBob).assertProblem(400, "invalid_request");
    }

    @Test
    void closesTheTableWhenALabelThatItsRuleHidesIsRenamed() {
        app.run("create type $.stage as enum ('draft', 'open', 'done'); alter table $.todos add stage $.stage");
        app.run("delete from $.todos");
        app.run("insert into $.todos (id, owner, stage) values (1, 'ann', 'draft'), (2, 'ann', 'open')");
        String hiding = "{\"stage\": {\"not\": {\"equals\": \"%s\"}}}";
        app.define(rule("todos", hiding.formatted("draft")));
        var ann = app.synced("ann");

        app.run("alter type $.stage rename value 'done' to 'closed'");
        ann.sync();
        assertThat(ann.ids(app.todos)).containsExactly(2);

        app.run("alter type $.stage rename value 'draft' to 'private'");
        ann.sync();
        assertThat(ann.ids(app.todos)).isEmpty();
        assertThat(api.get("/v1/collections/" + app.name)
                        .ok()
                        .at("/tables/0/problem")
                        .asText())
                .contains("todos.stage", "draft");

        app.define(rule("todos", hiding.formatted("private")));
        ann.sync();
        assertThat(ann.ids(app.todos)).containsExactly(2);
    }
}
