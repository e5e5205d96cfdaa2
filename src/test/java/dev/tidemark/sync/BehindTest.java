package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

/** G3: a client that comes back with the token of an unfinished catch-up, or with one older than its rows. */
@QuarkusTest
class BehindTest extends WorkspaceFixture {

    @Test
    void saysSoWhenTheLoopEndsBeforeTheLastCommit() {
        var ann = app.synced("ann");
        insert(1, 3);
        ann.page("limit", 2);
        insert(4, 6);
        ann.page("limit", 2);
        insert(7, 7);

        ann.sync();
        assertThat(ann.isBehind()).isTrue();
        assertThat(ann.ids(app.todos)).hasSize(6);

        ann.sync();
        assertThat(ann.isBehind()).isFalse();
        assertThat(ann.ids(app.todos)).hasSize(7);
    }

    @Test // RxDB takes a short page to mean that it has everything.
    void endsAnRxdbPullOnlyAtTheLastCommit() {
        var page = pullRxdb(null, 2);
        insert(1, 3);
        page = pullRxdb(page, 2);
        insert(4, 6);
        page = pullRxdb(page, 2);
        insert(7, 7);

        assertThat(pullRxdb(page, 100).get("documents"))
                .extracting(document -> document.get("id").asText())
                .containsExactly("5", "6", "7");
    }

    @Test // RxDB stores the checkpoint after the documents, and can be stopped in between.
    void takesBackFromRxdbARowThatCameWithACheckpointWhichWasNotStored() {
        var stored = pullRxdb(null, 100);
        insert(1, 1);
        assertThat(pullRxdb(stored, 100).get("documents")).hasSize(1);
        app.run("update $.todos set owner = 'bob'");

        assertThat(pullRxdb(stored, 100).get("documents"))
                .singleElement()
                .matches(document -> document.get("_deleted").asBoolean());
    }

    private JsonNode pullRxdb(JsonNode previous, int limit) {
        String since =
                previous == null ? null : previous.at("/checkpoint/token").asText();
        return api.asUser("ann")
                .get("/v1/rxdb/" + app.name + "/" + app.todos, "since", since, "limit", limit)
                .ok();
    }

    private void insert(int first, int last) {
        app.run("insert into $.todos select id, 'ann' from generate_series(%d, %d) id".formatted(first, last));
    }
}
