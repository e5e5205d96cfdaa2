package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Conditions on the user, negations, and tables that have several rules or other names for their columns. */
@QuarkusTest
@Timeout(60)
class RolesTest extends WorkspaceFixture {
    static final String IS_MANAGER = """
            {"exists": {"table": "$.members", "where": {"member": {"claim": "sub"}, "role": {"equals": "manager"}}}}""";
    static final String PLAIN_COLUMNS = "\"columns\": [\"id\", \"title\"]";
    private static final String MORE_COLUMNS = "\"columns\": [\"id\", \"title\", \"memo\"]";

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.todos values (1, 'ann', 'one', 's1'), (2, 'bob', 'two', 's2');
                insert into $.docs values (10, 1), (20, 2), (30, null)""");
    }

    @Test // G7
    void aRoleFromATableBringsItsRowsAndColumnsAndTakesThemAway() {
        app.define(rule("todos", IS_MANAGER, MORE_COLUMNS), rule("todos", OWN, PLAIN_COLUMNS));
        try (var stream = new Events(api.asUser("ann"), app.client("ann"))) {
            var ann = app.synced("ann");
            assertThat(stream.next()).containsExactly("upsert 1");

            app.run("insert into $.members values ('ann', 0, 'manager')");
            assertThat(stream.next()).containsExactly("upsert 1", "upsert 2");
            ann.sync();
            assertThat(ann.rows(app.todos))
                    .isEqualTo(app.rows("select id, title, memo from $.todos"))
                    .isEqualTo(app.synced("ann").rows(app.todos));

            app.run("update $.todos set memo = 'new'");
            app.run("delete from $.members");
            var items = ann.sync("limit", 1);
            assertThat(summary(items)).containsExactlyInAnyOrder("upsert 1", "delete 2");
            assertThat(items.toString()).doesNotContain("memo");
        }
    }

    @Test // G7
    void aClientThatIsCatchingUpGetsNoColumnOfARoleThatItHasLostSince() {
        app.define(rule("todos", IS_MANAGER, MORE_COLUMNS), rule("todos", "\"all\"", PLAIN_COLUMNS));
        app.run("insert into $.members values ('ann', 0, 'manager')");
        var ann = app.synced("ann");
        app.run("update $.todos set memo = 'new'");
        ann.page("limit", 1);
        app.run("delete from $.members");

        assertThat(ann.sync("limit", 1).toString()).doesNotContain("memo");
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, title from $.todos"));
    }

    @Test // G7
    void aRoleFromAClaimEndsWithTheClaim() {
        app.define(
                rule("todos", "{\"claims\": {\"role\": \"manager\"}}", MORE_COLUMNS),
                rule("todos", OWN, PLAIN_COLUMNS));
        var ann = app.client("ann").through(api.asUser("ann", Map.of("role", "manager")));
        ann.sync();
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, title, memo from $.todos"));

        ann.through(api.asUser("ann")).sync();

        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, title from $.todos where id = 1"));
    }

    @Test
    void eachRowHasTheColumnsOfTheFirstRuleThatItMeets() {
        app.define(rule("todos", OWN, MORE_COLUMNS), rule("todos", "\"all\"", PLAIN_COLUMNS));
        String expected = "select id, title, case owner when 'ann' then memo end as memo from $.todos";
        var ann = app.synced("ann");
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows(expected));

        app.run("update $.todos set memo = 'new'");
        assertThat(summary(ann.sync())).containsExactly("upsert 1");
        app.run("update $.todos set owner = case id when 1 then 'bob' else 'ann' end");
        ann.sync();

        assertThat(ann.rows(app.todos)).isEqualTo(app.rows(expected));
    }

    @Test
    void aNegatedMembershipFollowsSqlsNotIn() {
        app.define(rule("docs", "{\"not\": " + IN_PROJECT + "}"));
        var ann = app.synced("ann");
        assertThat(ann.ids(app.docs)).containsExactly(10, 20, 30);

        app.run("insert into $.members values ('ann', 1)");
        assertThat(summary(ann.sync())).containsExactly("delete 10", "delete 30");
        app.run("update $.members set project = 2");
        assertThat(summary(ann.sync())).containsExactly("upsert 10", "delete 20");
        assertThat(app.synced("ann").ids(app.docs)).containsExactly(10);
    }

    @Test
    void aConditionOnTheUserAloneNeedsNoValuesInTheLog() {
        api.put("/v1/tables/" + app.docs, "{\"capture\": \"keys\"}").assertStatus(409);
        app.define(rule("docs", "{\"exists\": {\"table\": \"$.teams\", \"where\": \"all\"}}"));
        api.put("/v1/tables/" + app.docs, "{\"capture\": \"keys\"}").ok();
        var ann = app.synced("ann");

        app.run("insert into $.teams values (1)");
        assertThat(summary(ann.sync())).containsExactly("upsert 10", "upsert 20", "upsert 30");
        app.run("update $.docs set title = 'new' where id = 20; delete from $.docs where id = 10");
        assertThat(summary(ann.sync())).containsExactly("upsert 20", "delete 10");
    }

    @Test
    void devicesKnowRowsAndKeysByTheNamesOfTheMap() {
        app.define(rule("todos", OWN, "\"columns\": {\"todoId\": \"id\", \"memo\": \"title\"}"));
        var ann = app.client("ann");
        var loaded = ann.sync().get(0);
        assertThat(loaded.get("key") + " " + loaded.get("row"))
                .isEqualTo("{\"todoId\":1} {\"todoId\":1,\"memo\":\"one\"}");

        app.run("update $.todos set owner = case id when 1 then 'bob' else 'ann' end");
        ann.sync();

        assertThat(ann.rowsByKey(app.todos)).hasToString("{{\"todoId\":2}={\"todoId\":2,\"memo\":\"two\"}}");
    }
}
