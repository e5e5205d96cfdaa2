package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RareMatchesTest extends OneTable {
    private static final String ODD_NAME = "a\",\"\\é";

    @Test // G4: skipping by the tallies leaves no hole.
    void aFilterGivesWhatFilteringTheWholeListGives() {
        var other = db.createTable("id int primary key, v text");
        api.track(other);
        var both = new Feed(api, "table", table, "table", other);
        var database = new Feed(api);
        List<Feed> feeds = List.of(feed, both, database);
        List<String> starts = feeds.stream().map(Feed::token).toList();

        write("insert into % select generate_series(1, 1021)");
        write("update % set v = 'alone' where id = 1");
        db.execute("insert into " + other.sql() + " values (1); delete from " + other.sql());
        write("""
                update % set n = 1 where id <= 600; delete from % where id in (7, 8); update % set v = 'amid' where id = 9;
                update % set n = 1 where id > 600; delete from % where id = 10""");
        write("alter table % rename v to \"" + ODD_NAME.replace("\"", "\"\"") + "\"");
        write("update % set \"" + ODD_NAME.replace("\"", "\"\"") + "\" = 'renamed' where id in (2, 3)");
        write("update % set n = 2");
        api.get("/v1/activity").ok();
        assertThat(db.number("select version from tidemark.tally_progress"))
                .isEqualTo(feed.page("/v1/token").required("version").asLong());
        write("delete from % where id = 11; update % set \"" + ODD_NAME.replace("\"", "\"\"")
                + "\" = 'late' where id = 4");
        write("truncate %");

        for (int i = 0; i < feeds.size(); i++) {
            Feed scope = feeds.get(i);
            String since = starts.get(i);
            List<JsonNode> all = scope.changes("since", since);
            assertMatches(scope, since, all, isOp("delete"), "op", "delete");
            assertMatches(scope, since, all, isOp("delete").or(isOp("truncate")), "op", "delete", "op", "truncate");
            assertMatches(scope, since, all, changed("v").or(changed(ODD_NAME)), "column", ODD_NAME);
        }
        assertThat(feed.changes("since", start, "column", "n")).hasSize(2 * 1021 - 3);
    }

    @Test
    void aRangeMayStartAndEndInsideATalliedTransaction() {
        write("insert into % select generate_series(1, 1000); delete from % where id <= 5");
        api.get("/v1/activity").ok();
        var deletes = feed.changes("since", start, "op", "delete");

        var inner = feed.changes(
                "op", "delete",
                "since", deletes.get(0).get("token").asText(),
                "until", deletes.get(2).get("token").asText());
        assertThat(inner).containsExactly(deletes.get(1), deletes.get(2));
    }

    @Test
    void aTallyListsAnErasedColumnOnlyWhileAnotherRowChangedIt() {
        write("insert into % select generate_series(1, 1000); update % set v = 'secret', n = 1 where id <= 2");
        api.get("/v1/activity").ok();
        String listed = "select unnest(changed) from tidemark.tally where table_id = tidemark.attached_id('"
                + table.sql() + "'::regclass)";

        eraseV(1);
        assertThat(db.strings(listed)).containsExactlyInAnyOrder("v", "n");
        assertThat(Feed.summaries(feed.changes("since", start, "column", "v"))).containsExactly("update 2");
        eraseV(2);
        assertThat(db.strings(listed)).containsExactly("n");
    }

    private void eraseV(int id) {
        api.post("/v1/erasures", Map.of("table", table.toString(), "key", Map.of("id", id), "columns", List.of("v")))
                .ok();
    }

    private static void assertMatches(
            Feed scope, String since, List<JsonNode> all, Predicate<JsonNode> wanted, Object... filter) {
        var expected = new ArrayList<>(places(all.stream().filter(wanted).toList()));
        assertThat(expected).hasSizeGreaterThan(3);
        var query = new ArrayList<>(List.of(filter));
        Collections.addAll(query, "since", since, "limit", 2);
        assertThat(places(scope.changes(query.toArray()))).isEqualTo(expected);

        Collections.reverse(expected);
        Collections.addAll(query, "order", "desc");
        assertThat(places(scope.changes(query.toArray()))).isEqualTo(expected);
    }

    private static List<String> places(List<JsonNode> entries) {
        return entries.stream()
                .map(entry -> entry.get("version") + "/" + entry.get("position"))
                .toList();
    }

    private static Predicate<JsonNode> isOp(String op) {
        return entry -> entry.get("op").asText().equals(op);
    }

    private static Predicate<JsonNode> changed(String column) {
        return entry -> entry.path("changed").path(0).asText().equals(column);
    }
}
