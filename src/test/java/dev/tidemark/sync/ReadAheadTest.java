package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G7 for rows that were read beyond their page. After two pages, the replica holds all of the other 400 documents. */
@QuarkusTest
class ReadAheadTest extends WorkspaceFixture {
    private static final String ANNS =
            "select * from $.docs where project in (select project from $.members where member = 'ann')";

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.docs select id, 1 + id % 2, 'old' from generate_series(1, 600) id;
                insert into $.members values ('ann', 1), ('ann', 2)""");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoadSendsNoRowThatWasTakenAwaySinceItWasRead(boolean severalRules) {
        if (severalRules) {
            app.define(rule("docs", "{\"id\": {\"equals\": 0}}"), rule("docs", IN_PROJECT));
        }
        var ann = afterTwoPages(app.client("ann"));

        app.run("update $.docs set project = 9 where id in (250, 251); update $.docs set title = 'new' where id = 252");
        assertThat(summary(ann.page("limit", 100))).hasSize(100).doesNotContain("upsert 250", "upsert 251");
        app.run("update $.docs set project = 1 where id = 251; delete from $.members where project = 2");

        assertThat(ann.sync("limit", 100))
                .noneMatch(item -> item.at("/row/project").asInt() == 2);
        assertThat(ann.rows(app.docs)).isEqualTo(app.rows(ANNS));
    }

    @Test
    void aLoadSendsNoRowThatWasTakenAwaySinceItsNextReadBegan() {
        app.run("insert into $.docs select id, 1, 'old' from generate_series(601, 2000) id");
        var ann = afterTwoPages(app.client("ann"));
        ann.page("limit", 100);

        app.run("update $.docs set project = 9 where id > 1900; update $.docs set title = 'new' where id = 1800");

        assertThat(ann.sync("limit", 100)).noneMatch(item -> item.at("/row/id").asInt() > 1900);
        assertThat(ann.rows(app.docs)).isEqualTo(app.rows(ANNS));
    }

    @Test
    void aLoadGetsAProjectThatWasJoinedSinceItsRowsWereRead() {
        app.run("update $.docs set project = 3 where id % 50 = 0");
        var ann = afterTwoPages(app.client("ann"));

        app.run("insert into $.members values ('ann', 3)");
        ann.sync("limit", 100);

        assertThat(ann.ids(app.docs)).hasSize(600);
    }

    @Test
    void aSweepSendsNoRowThatWasTakenAwaySinceItWasRead() {
        app.run("delete from $.members");
        var ann = app.synced("ann");
        app.run("insert into $.members values ('ann', 1), ('ann', 2)");
        afterTwoPages(ann);

        app.run("update $.docs set project = 9 where id = 250; delete from $.members where project = 2");

        assertThat(ann.sync("limit", 100))
                .noneMatch(item -> item.at("/row/project").asInt() == 2
                        || item.at("/row/id").asInt() == 250);
        assertThat(ann.rows(app.docs)).isEqualTo(app.rows(ANNS));
    }

    private static SyncClient afterTwoPages(SyncClient client) {
        client.page("limit", 100);
        assertThat(summary(client.page("limit", 100))).hasSize(100);
        return client;
    }
}
