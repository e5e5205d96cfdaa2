package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.feed.Feed;
import dev.tidemark.feed.OneTable;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An end user reads the history of a row that they may see now. */
@QuarkusTest
class OwnRowHistoryTest extends OneTable {
    private String collection;

    @BeforeEach
    void showOwnersTheirRows() {
        write("alter table % add owner text");
        collection = TestDatabase.uniqueName("c");
        api.put("/v1/collections/" + collection, """
                {"tables": [{"table": "%1$s", "where": {"owner": {"claim": "sub"}}, "columns": {"number": "id", "title": "v"}, "history": true},
                            {"table": "%1$s", "where": {"owner": {"equals": "everyone"}}, "columns": {"number": "id"}}]}""".formatted(table)).ok();
    }

    @AfterEach
    void deleteTheCollection() {
        api.delete("/v1/collections/" + collection).assertStatus(204);
    }

    @Test // G7
    void showsVisibleColumnsActorAndTimeOnly() {
        write("insert into % values (1, 'first', 4711, 'ann')");
        write("update % set n = 4712; alter table % rename v to caption");
        write("""
                select set_config('tidemark.actor', 'bob', true), set_config('tidemark.context', '"internal"', true);
                update % set caption = 'second', n = 4713""");

        var page = history("ann", 1);
        assertThat(page.items())
                .extracting(entry -> entry.get("changed") + " " + entry.get("before") + " " + entry.get("after") + " "
                        + entry.get("actor"))
                .containsExactly(
                        "null null {\"number\":1,\"title\":\"first\"} null",
                        "[\"title\"] {\"number\":1,\"title\":\"first\"} {\"number\":1,\"title\":\"second\"} \"bob\"");
        assertThat(page.body()).doesNotContain(":471", "internal", "owner", "caption", "postgres");
        var ann = new Feed(api.asUser("ann"), "collection", collection, "table", table, "key", "{\"number\": 1}");
        assertThat(ann.changes("order", "desc", "limit", 1))
                .extracting(entry -> entry.get("op").asText())
                .containsExactly("update", "insert");
    }

    @Test // G7
    void showsNothingOfRowsThatAreNotTheirsNow() {
        write(
                "insert into % values (1, 'of bob', 0, 'bob'), (2, 'public', 0, 'everyone'), (3, 'handed over', 0, 'ann')");
        write("update % set owner = 'bob' where id = 3");

        history("ann", 1).assertProblem(404, "not_found");
        history("ann", 3).assertProblem(404, "not_found");
        history("ann", 9).assertProblem(404, "not_found");
        history("ann", 2).assertProblem(403, "forbidden");

        write("delete from % where id = 1");
        write("insert into % values (1, 'of ann', 0, 'ann')");
        assertThat(history("ann", 1).body()).contains("of ann").doesNotContain("of bob");
    }

    @Test // G7
    void showsNothingOfARowThatHadTheKeyBeforeAMigration() {
        write("insert into % values (1, 'of bob', 0, 'bob'), (2, 'of ann', 0, 'ann')");
        write("alter table % alter id type int using 3 - id");
        write("update % set v = 'later' where id = 1");

        var page = history("ann", 1);
        assertThat(page.body()).contains("later").doesNotContain("of bob");
        assertThat(page.ok().get("gaps").findValuesAsText("reason")).contains("values_rewritten");
    }

    @Test // G7
    void showsNothingOfARowThatWentWhileCaptureWasOff() {
        write("insert into % values (1, 'of bob', 0, 'bob')");
        write("alter table % disable trigger all; delete from %; insert into % values (1, 'of ann', 0, 'ann')");

        var page = history("ann", 1);
        assertThat(page.items()).isEmpty();
        assertThat(page.ok().get("gaps").findValuesAsText("reason")).contains("capture_interrupted");
    }

    @Test // G7
    void gapsNameOnlyVisibleColumns() {
        write("alter table % add salary int; insert into % values (1, 'first', 0, 'ann', 5)");
        write("alter table % alter salary type int using salary + 1");
        write("alter table % alter salary type int using salary + 1, alter v type text using upper(v)");
        write("alter table % rename v to caption");

        var page = history("ann", 1);
        assertThat(page.items()).hasSize(1);
        assertThat(page.ok().get("gaps").findValues("columns")).hasToString("[[\"title\"]]");
    }

    @Test // G7
    void takesNoFilterThatCouldTestAHiddenValue() {
        write("insert into % values (1, 'a', 5, 'ann')");

        for (String filter : List.of("where", "search", "context", "dbUser", "column")) {
            history("ann", 1, filter, "5").assertProblem(403, "forbidden");
        }
        api.asUser("ann").get("/v1/changes", "collection", collection).assertProblem(403, "forbidden");
        api.asUser("ann")
                .get("/v1/changes", "table", table, "key", "{\"id\": 1}")
                .assertProblem(403, "forbidden");
    }

    private TestResponse history(String user, int id, Object... params) {
        return new Feed(api.asUser(user), "collection", collection, "table", table, "key", "{\"number\": " + id + "}")
                .get("/v1/changes", params);
    }
}
