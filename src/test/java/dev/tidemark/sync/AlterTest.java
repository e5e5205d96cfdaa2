package dev.tidemark.sync;

import static dev.tidemark.sync.RolesTest.IS_MANAGER;
import static dev.tidemark.sync.RolesTest.PLAIN_COLUMNS;
import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations that devices get through with one item, or none. */
@QuarkusTest
@Timeout(60)
class AlterTest extends WorkspaceFixture {
    private static final String ALL_COLUMNS = "\"columns\": \"all\"";

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.todos values (1, 'ann', 'one', 's1'), (2, 'ann', 'two', 's2'), (3, 'bob', 'three', 's3');
                insert into $.docs values (10, 1, 'ten'); insert into $.members values ('ann', 1, 'none')""");
        app.define(rule("todos", OWN, ALL_COLUMNS), rule("docs", IN_PROJECT, ALL_COLUMNS));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alter table $.todos add done bool not null default false; alter table $.todos alter done drop default | "set":{"done":false}
            alter table $.todos rename title to heading | "rename":{"title":"heading"}
            alter table $.todos drop memo | "drop":["memo"]
            alter table $.todos drop title; alter table $.todos rename memo to title; alter table $.todos add memo int default 7 | "drop":["title"],"rename":{"memo":"title"},"set":{"memo":7}
            """)
    void aClientWithTheFeatureGetsOneItemWhereOthersReload(String migration, String members) {
        var able = able();
        var plain = app.synced("ann");
        app.run(migration);

        assertThat(able.sync()).hasToString("[{\"table\":\"" + app.todos + "\",\"op\":\"alter\"," + members + "}]");
        assertThat(summary(plain.sync())).containsExactly("clear " + app.todos, "upsert 1", "upsert 2");
        assertThat(able.rows(app.todos)).isEqualTo(annsTodos()).isEqualTo(plain.rows(app.todos));
    }

    @Test
    void writesOnBothSidesOfAMigrationArriveInTheNewShape() {
        var ann = able();
        app.run("update $.todos set title = 'before' where id = 1; update $.todos set owner = 'ann' where id = 3");
        ann.page("limit", 1);
        app.run("alter table $.todos add n int default 7; alter table $.docs add n int default 8");
        app.run("alter table $.todos rename title to heading; update $.todos set n = 1 where id = 2");
        ann.page("limit", 1);
        app.run("alter table $.docs rename n to m; alter table $.todos rename heading to caption");

        assertThat(summary(ann.sync("limit", 1))).noneMatch(item -> item.startsWith("clear"));
        assertThat(ann.rows(app.todos)).isEqualTo(annsTodos());
        assertThat(ann.rows(app.docs)).isEqualTo(app.rows("table $.docs"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table $.todos alter title type text using upper(title)",
                "alter table $.todos add n serial",
                "alter table $.todos rename id to todo_id",
                "alter table $.todos rename memo to password",
                "alter table $.todos rename memo to password; commit; begin; alter table $.todos rename password to memo",
                "alter table $.todos alter id type bigint",
                "alter table $.todos alter owner type text using 'ann'"
            })
    void whatNoAlterCanSayStillReloads(String migration) {
        var ann = able();
        app.run(migration);

        assertThat(summary(ann.sync())).startsWith("clear " + app.todos).doesNotContain("clear " + app.docs);
        assertThat(ann.rowsByKey(app.todos)).isEqualTo(able().rowsByKey(app.todos));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table $.todos add n int default 7; alter table $.members add n int default 7",
                "alter table $.todos add n serial; alter table $.members add n serial",
                "alter table $.todos alter memo type int using length(memo); alter table $.members alter role type int using 0",
                "alter table $.todos drop memo; alter table $.members drop role",
                "alter table $.todos rename owner to assignee; alter table $.members rename member to who"
            })
    void aColumnThatTheCallerDoesNotGetReloadsNothing(String migration) {
        app.define(rule("todos", OWN, PLAIN_COLUMNS), rule("docs", IN_PROJECT));
        var ann = app.synced("ann");
        app.run("update $.todos set title = 'new' where id = 1");
        app.run(migration);
        app.run("delete from $.members");

        assertThat(summary(ann.sync())).containsExactly("upsert 1", "delete 10");
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, title from $.todos where id < 3"));
    }

    @Test // G7
    void aKeptColumnThatBecomesSecretLeavesDevicesAndConcernsThemNoMore() {
        api.put("/v1/tables/" + app.todos, "{\"keepColumns\": [\"memo\"]}").ok();
        var ann = able();
        app.run("alter table $.todos rename memo to password");
        assertThat(summary(ann.sync())).startsWith("clear " + app.todos);

        app.run("alter table $.todos rename password to memo");
        assertThat(ann.sync()).isEmpty();
        app.run("update $.todos set title = 'new', memo = 'new' where id = 1");
        ann.sync();
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, owner, title from $.todos where id < 3"));

        app.run("alter table $.todos drop memo");
        assertThat(ann.sync()).isEmpty();
    }

    @Test // G7
    void rewritingATestedColumnReloadsTheTablesThatItDecides() {
        app.define(rule("todos", OWN, PLAIN_COLUMNS), rule("docs", IN_PROJECT));
        var ann = able();

        app.run("alter table $.members alter project type int using project + 1");
        assertThat(summary(ann.sync())).containsExactly("clear " + app.docs);
        app.run("alter table $.todos alter owner type text using 'bob'");
        assertThat(summary(ann.sync())).containsExactly("clear " + app.todos);
    }

    @Test // G7
    void theColumnsOfARoleThatTheUserLacksAreNeverMentioned() {
        app.define(rule("todos", IS_MANAGER, ALL_COLUMNS), rule("todos", OWN, PLAIN_COLUMNS));
        var ann = able();
        app.run("update $.todos set title = 'new' where id = 1");
        app.run("alter table $.todos add cost int default 7; alter table $.todos alter memo type text using 'x'");
        assertThat(summary(ann.sync())).containsExactly("upsert 1");

        app.run("update $.members set role = 'manager'");
        ann.sync();

        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("table $.todos"));
    }

    @Test
    void aRenameDoesNotReachDevicesThatKnowTheColumnsByAMap() {
        app.define(rule("todos", OWN, "\"columns\": {\"id\": \"id\", \"label\": \"title\", \"note\": \"memo\"}"));
        var ann = able();
        app.run("update $.todos set title = 'new' where id = 1; delete from $.todos where id = 2");
        app.run("alter table $.todos rename id to todo_id; alter table $.todos rename title to heading");

        assertThat(summary(ann.sync())).containsExactly("upsert 1", "delete 2");
        app.run("alter table $.todos drop memo");
        ann.sync();
        assertThat(ann.rowsByKey(app.todos)).hasToString("{{\"id\":1}={\"id\":1,\"label\":\"new\"}}");
    }

    @Test
    void aStreamGetsTheAlteration() {
        try (var stream = new Events(api.asUser("ann"), able())) {
            assertThat(stream.next()).isEmpty();

            app.run("alter table $.docs add n int default 7");

            assertThat(stream.next()).containsExactly("alter " + app.docs);
        }
    }

    private SyncClient able() {
        var client = new SyncClient(api.asUser("ann"), "collection", app.name, "features", "later, Alter");
        client.sync();
        return client;
    }

    private Set<JsonNode> annsTodos() {
        return app.rows("select * from $.todos where owner = 'ann'");
    }
}
