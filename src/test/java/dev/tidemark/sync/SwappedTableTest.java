package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A collection follows a copy-and-swap. The copies have their columns in another order, and so under other ids. */
@QuarkusTest
class SwappedTableTest extends WorkspaceFixture {
    private static final String ANNS = "select id, owner, title from $.todos where owner = 'ann'";

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.todos values (1, 'ann', 'a', 'hush'), (2, 'bob', 'b', 'ann');
                insert into $.docs values (10, 1, 'doc'), (20, 2, 'other');
                insert into $.members values ('ann', 1)""");
    }

    @Test
    void reloadsTheTableOnceAfterEachSwapWithNoMoreColumns() {
        var ann = app.synced("ann");
        for (String columns : new String[] {"memo, title, 1 as extra, id, owner", "owner, memo, id, title"}) {
            swap("todos", columns, "id");

            assertThat(summary(ann.sync())).containsExactly("clear " + app.todos, "upsert 1");
            assertThat(ann.rows(app.todos)).isEqualTo(app.rows(ANNS));
            assertThat(ann.sync()).isEmpty();
        }
        api.delete("/v1/tables/" + app.todos).assertProblem(409, "conflict");
    }

    @Test
    void movesToTheCopyWhileTheOldTableIsKeptAndBackWhenTheSwapIsUndone() {
        var ann = app.synced("ann");
        app.run("create table $.shadow as select memo, title, id, owner from $.todos");
        app.run("alter table $.shadow add primary key (id); insert into $.shadow values ('m', 'new', 3, 'ann')");
        app.run("alter table $.todos rename to kept; alter table $.shadow rename to todos");

        ann.sync();
        assertThat(ann.ids(app.todos)).containsExactly(1, 3);
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows(ANNS));
        assertThat(ann.ids(new TableName(app.todos.schema(), "kept"))).isEmpty();

        app.run("alter table $.todos rename to failed; alter table $.kept rename to todos");
        ann.sync();
        assertThat(ann.ids(app.todos)).containsExactly(1);
    }

    @Test
    void staysWithATableThatWasRenamedForGood() {
        app.run("alter table $.todos rename to chores");
        var ann = app.synced("ann");
        app.run("create table $.todos (like $.chores including all); insert into $.todos values (9, 'ann')");

        assertThat(ann.sync()).isEmpty();
        assertThat(ann.ids(new TableName(app.todos.schema(), "chores"))).containsExactly(1);
    }

    @Test
    void followsAMembershipTable() {
        var ann = app.synced("ann");
        swap("members", "role, project, member", "member, project");
        ann.sync();
        assertThat(ann.ids(app.docs)).containsExactly(10);

        app.run("update $.members set project = 2");
        ann.sync();

        assertThat(ann.ids(app.docs)).containsExactly(20);
    }

    @Test
    void pushesToTheNewTable() {
        app.define(rule("todos", OWN, "\"write\": [\"insert\"]"));
        swap("todos", "memo, title, id, owner", "id");
        app.synced("ann");

        var answer = api.asUser("ann").post("/v1/push", app.qualify("""
                {"collection": "$", "clientId": "$", "transactions": [
                  {"id": "a", "mutations": [{"table": "$.todos", "op": "insert", "values": {"id": 3, "owner": "ann"}}]},
                  {"id": "b", "mutations": [{"table": "$.todos", "op": "insert", "values": {"id": 4, "owner": "bob"}}]}]}""")).ok();

        assertThat(db.strings(app.qualify("select id from $.todos order by 1")))
                .as("%s", answer)
                .containsExactly("1", "2", "3");
    }

    @Test
    void closesTheTableIfTheCopyLacksATestedColumn() {
        var ann = app.synced("ann");
        swap("todos", "id, memo, title", "id");

        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos);
        assertThat(problem()).contains("todos.owner was dropped");
    }

    @Test
    void givesNothingToAColumnThatTakesAListedNameAfterTheSwap() {
        swap("todos", "memo, id, owner", "id");
        app.run("alter table $.todos rename memo to title");

        assertThat(app.synced("ann").rows(app.todos)).isEqualTo(app.rows("select 1 as id, 'ann' as owner"));
    }

    @Test
    void aRuleThatWasSavedForTheArchiveDoesNotMoveToTheLiveTable() {
        app.run("alter table $.todos rename to archive; create table $.todos (like $.archive including all)");
        app.define(rule("archive", OWN));
        app.run("drop table $.archive");

        assertThat(problem()).contains("archive is dropped");
    }

    private String problem() {
        return api.get("/v1/collections/" + app.name)
                .ok()
                .at("/tables/0/problem")
                .asText();
    }

    private void swap(String table, String columns, String key) {
        app.run("create table $.@_new as select %s from $.@; alter table $.@_new add primary key (%s)"
                .formatted(columns, key)
                .replace("@", table));
        app.run("alter table $.@ rename to @_old; alter table $.@_new rename to @".replace("@", table));
        app.run("drop table $.@_old".replace("@", table));
    }
}
