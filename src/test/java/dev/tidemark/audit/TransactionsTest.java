package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TransactionsTest extends ShopFixture {
    @Test // G7
    void countsTheNewestChangesThatHaveNoActor() {
        var orders = shop.tracked("id int primary key");
        var salaries = shop.tracked("id int primary key");
        String actor = TestDatabase.uniqueName("ann");
        shop.commit("insert into %s select generate_series(1, 5000)", orders);
        shop.commit("set local tidemark.actor = '" + actor + "'; delete from %s where id <= 1000", orders);
        shop.commit("insert into %s values (1)", salaries);
        api.post("/v1/erasures", Map.of("actor", actor)).ok();

        var counted = shop.auditorOf(orders).get("/v1/attribution").ok();

        assertThat(counted.get("changes").asInt()).isEqualTo(5000);
        assertThat(counted.get("withoutActor").asInt()).isEqualTo(4000);
        assertThat(counted.get("writers"))
                .isEqualTo(json("[{'table':'" + orders + "','dbUser':'postgres','changes':4000}]"));
    }

    @Test // G7
    void saysWhoWhyAndWhatButOnlyOfGrantedTables() {
        var orders = shop.tracked("id int primary key, v text");
        var salaries = shop.tracked("id int primary key");
        long both = shop.commit("""
                set local tidemark.actor = 'ann'; set local tidemark.context = '{"why": "refund"}';
                insert into %2$s values (1); insert into %1$s values (1), (2); update %1$s set v = 'a' where id = 1""", orders, salaries);
        long hidden = shop.commit("delete from %s", salaries);

        var whole = api.get("/v1/transactions/" + both).ok();
        assertThat(whole.get("actor").asText()).isEqualTo("ann");
        assertThat(whole.get("context")).isEqualTo(json("{'why':'refund'}"));
        assertThat(whole.get("entries").asInt()).isEqualTo(4);
        assertThat(api.get(
                                "/v1/changes",
                                "since",
                                whole.get("since").asText(),
                                "until",
                                whole.get("until").asText())
                        .items())
                .hasSize(4);

        var auditor = shop.auditorOf(orders);
        var part = auditor.get("/v1/transactions/" + both).ok();
        assertThat(part.get("entries").asInt()).isEqualTo(3);
        assertThat(part.get("tables"))
                .containsExactly(json(
                        "{'table':'" + orders + "','insert':2,'update':1,'delete':0,'truncate':0,'ddl':0,'reset':0}"));
        assertThat(auditor.get("/v1/transactions", "order", "desc").items().get(0))
                .isEqualTo(part);
        assertThat(auditor.get("/v1/activity").ok().get("total").asInt())
                .as("with the start of tracking")
                .isEqualTo(4);
        assertThat(auditor.get("/v1/transactions/" + hidden).status()).isEqualTo(404);
        auditor.get("/v1/activity", "table", salaries).assertProblem(403, "forbidden");
        auditor.get("/v1/admin-events").assertProblem(403, "forbidden");
        auditor.get("/v1/integrity/digest").assertProblem(403, "forbidden");
        auditor.post("/v1/integrity/verify", null).assertProblem(403, "forbidden");
        auditor.post("/v1/transactions/" + both + "/revert", null).assertProblem(403, "forbidden");
    }

    @Test
    void pagesBothWaysByScopeRangeAndActor() {
        var table = shop.tracked("id serial primary key");
        var actor = TestDatabase.uniqueName("actor");
        var since = shop.token(table);
        var sinceAll = api.get("/v1/token").ok().get("token").asText();
        var versions = new ArrayList<Long>();
        for (int rows : List.of(1, 1500, 3, 1, 40)) {
            versions.add(shop.commit(
                    "set local tidemark.actor = '" + actor + rows % 2
                            + "'; insert into %s select from generate_series(1, " + rows + ")",
                    table));
        }
        var reversed = new ArrayList<>(versions);
        Collections.reverse(reversed);

        assertThat(shop.all("/v1/transactions", "table", table, "since", since, "limit", 2))
                .map(item -> item.get("entries").asInt())
                .containsExactly(1, 1500, 3, 1, 40);
        assertThat(versions("table", table, "since", since, "limit", 2, "order", "DESC"))
                .isEqualTo(reversed);
        assertThat(versions("since", sinceAll, "limit", 2))
                .containsSubsequence(versions)
                .doesNotHaveDuplicates();
        assertThat(versions("actor", actor + 0, "limit", 1)).containsExactly(versions.get(1), versions.get(4));
        assertThat(versions("table", table, "from", timeOf(versions.get(1)), "to", timeOf(versions.get(3))))
                .isEqualTo(versions.subList(1, 3));
        api.get("/v1/transactions/" + Long.MAX_VALUE).assertProblem(404, "not_found");
        api.get("/v1/transactions", "limit", 0).assertProblem(400, "invalid_request");
    }

    @Test
    void activityAgreesWithTheLogForAnyRangeAndWidth() {
        var table = shop.tracked("id serial primary key, v int");
        var times = new ArrayList<String>();
        for (int rows : List.of(300, 1200, 400, 5, 700, 2)) {
            times.add(timeOf(shop.commit(
                    "insert into %1$s select from generate_series(1, " + rows + "); update %1$s set v = " + rows
                            + " where id < 3",
                    table)));
        }
        for (int first = 0; first < times.size() - 1; first++) {
            var from = times.get(first);
            var to = times.get(times.size() - 1);
            var activity = api.get("/v1/activity", "table", table, "from", from, "to", to, "buckets", 2 + 20 * first)
                    .ok();
            var entries = api.get("/v1/changes", "table", table, "from", from, "to", to, "limit", 5000)
                    .items();

            assertThat(activity.get("total").asInt()).isEqualTo(entries.size());
            assertThat(activity.get("buckets").size()).isBetween(1, 2 + 20 * first);
            for (var bucket : activity.get("buckets")) {
                var start = Instant.parse(bucket.get("at").asText());
                var end = start.plusSeconds(activity.get("bucketSeconds").asLong());
                var inside = entries.stream()
                        .filter(entry -> {
                            var at = Instant.parse(entry.get("committedAt").asText());
                            return !at.isBefore(start) && at.isBefore(end);
                        })
                        .collect(Collectors.groupingBy(entry -> entry.get("op").asText(), Collectors.counting()));
                assertThat(bucket.get("insert").asLong()).isEqualTo(inside.getOrDefault("insert", 0L));
                assertThat(bucket.get("update").asLong()).isEqualTo(inside.getOrDefault("update", 0L));
            }
        }
        var ages = api.get("/v1/activity", "table", table, "from", "0001-01-01", "to", "9999-01-01", "buckets", 2)
                .ok();
        assertThat(ages.get("total").asInt()).isEqualTo(2607 + 12 + 1);
        api.get("/v1/activity", "buckets", 1).assertProblem(400, "invalid_request");
    }

    @Test
    void refusesAnUnknownCollection() {
        api.get("/v1/transactions", "collection", "none").assertProblem(404, "not_found");
    }

    @Test
    void listsWhatAdminsDid() {
        var table = shop.tracked("id int primary key");
        api.delete("/v1/tables/" + table);

        assertThat(shop.all("/v1/admin-events", "subject", table, "limit", 1))
                .map(event -> event.get("action").asText())
                .containsExactly("table.untrack", "table.track");
    }

    private List<Long> versions(Object... params) {
        return shop.all("/v1/transactions", params).stream()
                .map(item -> item.get("version").asLong())
                .toList();
    }

    private String timeOf(long version) {
        return api.get("/v1/transactions/" + version).ok().get("committedAt").asText();
    }
}
