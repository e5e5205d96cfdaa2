package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Small pages of net changes pass over superseded entries. One page that holds every key reads them all. */
@QuarkusTest
class NetWindowsTest {
    private static final int KEYS = 300;
    private static final int STEPS = 40;

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test // G4, G7
    void smallPagesGiveWhatOneLargePageGives() {
        var sizes = new ArrayList<Integer>();
        Fuzz.run(3, random -> {
            var tables = new ArrayList<TableName>();
            for (String capture : List.of("rows", Fuzz.pick(random, List.of("rows", "keys")))) {
                var table = db.createTable("id int primary key, v text, n int");
                api.track(table, "{\"capture\": \"" + capture + "\"}");
                tables.add(table);
            }
            var feed = new Feed(api.withNewKey(Map.of("role", "auditor", "tables", tables)));
            var tokens = new ArrayList<String>();
            for (int step = 0; step < STEPS; step++) {
                tokens.add(feed.token());
                change(random, Fuzz.pick(random, tables));
            }

            for (int i = 0; i < 6; i++) {
                String since = tokens.get(random.nextInt(STEPS / 2));
                String until = tokens.get(STEPS / 2 + random.nextInt(STEPS / 2));
                var whole = outcome(feed, since, until, Items.MAX_LIMIT);
                assertThat(outcome(feed, since, until, 20 + random.nextInt(150)))
                        .isEqualTo(whole);
                whole.ifPresent(items -> sizes.add(items.size()));
            }
        });
        assertThat(sizes).anyMatch(size -> size > KEYS);
    }

    private void change(Random random, TableName table) {
        int from = random.nextInt(KEYS / 2);
        String rows = "id between " + from + " and " + (from + random.nextInt(KEYS));
        String update = "update % set n = " + random.nextInt(3) + " where " + rows;
        String delete = "delete from % where " + rows;
        String insert =
                "insert into % select id, 'a', 0 from generate_series(0, " + KEYS + ") id on conflict do nothing";
        String hidden = TestDatabase.uniqueName("hidden");
        int id = random.nextInt(KEYS);
        List<String> transactions = switch (random.nextInt(60)) {
            case 0 -> List.of("truncate %; " + insert);
            case 1, 2 -> List.of("alter table % rename n to m", "update % set m = 1", "alter table % rename m to n");
            case 3 ->
                List.of(
                        "alter table % rename to " + hidden,
                        update.replace("%", hidden),
                        "alter table " + hidden + " rename to " + table.name());
            case 4, 5, 6, 7 -> List.of("delete from % where id < 0; update % set id = -1 - id where " + rows);
            case 8, 9, 10 -> {
                db.execute("delete from " + table.sql() + " where " + id + " in (id, -1 - id)");
                String column = random.nextInt(6) == 0 ? "id" : "v";
                api.post("/v1/erasures", Map.of("table", table, "key", Map.of("id", id), "columns", List.of(column)))
                        .ok();
                yield List.of();
            }
            default ->
                List.of(Fuzz.pick(
                        random,
                        List.of(
                                insert,
                                update,
                                delete,
                                insert + "; " + update,
                                delete + "; " + insert,
                                "update % set v = 'b' where " + rows)));
        };
        transactions.forEach(sql -> db.execute(sql.replace("%", table.sql())));
    }

    /** Empty for a refusal. A range may have two grounds for one, and either may be met first. */
    private static Optional<List<JsonNode>> outcome(Feed feed, String since, String until, int limit) {
        var items = new ArrayList<JsonNode>();
        var page = feed.get("/v1/net-changes", "since", since, "until", until, "limit", limit)
                .json();
        while (page.has("items")) {
            page.get("items").forEach(items::add);
            if (!page.get("hasMore").asBoolean()) {
                return Optional.of(items);
            }
            page = feed.get("/v1/net-changes", "cursor", page.get("next").asText(), "limit", limit)
                    .json();
        }
        assertThat(page.get("code").asText()).isIn("forbidden", "history_incomplete");
        return Optional.empty();
    }
}
