package dev.tidemark.migration;

import static dev.tidemark.migration.Migrated.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What was logged before a migration is still found, and still forgotten. */
@QuarkusTest
class SearchAcrossMigrationsTest extends MigrationCase {
    @Test
    void whereReadsEarlierValuesAsTheCastLeftThem() {
        var t = track("create table @t (id int primary key, at timestamp, n int, price numeric(8, 2))");
        t.run("insert into @t values (1, '2027-01-02 09:30', 5, 1.5), (2, '2020-01-01', 6, 2), (3, null, null, null)");
        var before = t.copy();
        t.run("begin; set local timezone = 'UTC'; alter table @t alter at type timestamptz; commit");
        t.run("alter table @t alter n type text, alter price type numeric(10, 4); alter table @t rename at to due");
        assertThat(t.resets()).isEmpty();

        for (String test : new String[] {
            "{'due': {'gt': '2027-01-02T10:00:00+01:00'}}",
            "{'due': {'equals': '2027-01-02T09:30:00Z'}}",
            "{'n': {'equals': '5'}, 'price': {'equals': 1.5}}"
        }) {
            String where = json(test).toString();
            assertThat(t.get("/v1/changes", "where", where).items())
                    .as(where)
                    .extracting(entry -> entry.at("/key/id").asInt())
                    .containsExactly(1);
            assertThat(t.get("/v1/rows", "where", where, "token", before.token())
                            .items())
                    .as(where)
                    .extracting(row -> row.at("/key/id").asInt())
                    .containsExactly(1);
        }
    }

    @Test
    void whereGivesEarlierRowsALaterDefaultAndTheirOwnType() {
        var t = track("create table @t (id int primary key, code text)");
        t.run("insert into @t values (1, 'abc'), (2, '5'); alter table @t add archived bool default false");
        t.run("alter table @t alter code type int using length(code); insert into @t values (3, 5, true)");

        assertThat(found(t, "{'archived': {'equals': false}}")).containsExactly(1, 2);
        assertThat(found(t, "{'code': {'equals': 'abc'}}")).containsExactly(1);
        assertThat(found(t, "{'code': {'equals': 5}}")).containsExactly(2, 3);
    }

    @Test // G7
    void whatWasLoggedBeforeAnExclusionIsNeitherMatchedNorShown() {
        var t = track("create table @t (id int primary key, name text, pay int)");
        t.run("insert into @t values (1, 'ann', 98765)");
        String then = t.copy().token();
        t.run("update @t set name = 'anne'; alter table @t rename pay to salary");
        api.track(t.table, json("{'excludeColumns': ['salary']}").toString());

        for (String later : List.of("select", "alter table @t drop salary")) {
            t.run(later);
            for (String path : List.of("/v1/changes", "/v1/transactions", "/v1/rows")) {
                String token = path.endsWith("rows") ? then : null;
                assertThat(t.get(path, "token", token, "search", "98765").items())
                        .isEmpty();
                var byName = t.get(path, "token", token, "search", "ann");
                assertThat(byName.items()).isNotEmpty();
                assertThat(byName.body()).doesNotContain(":98765");
                assertThat(t.get(path, "token", token, "where", "{\"pay\": {\"gt\": 0}}")
                                .assertProblem(400, "invalid_request")
                                .detail())
                        .contains("pay");
            }
            assertThat(t.get("/v1/changes", "key", "{\"id\": 1}", "related", true)
                            .body())
                    .contains("anne")
                    .doesNotContain(":98765");
        }
    }

    @Test // G7
    void theOldTextOfAnExcludedColumnIsNotShownEither() {
        var t = track("create table @t (id int primary key, name text, pay json, note json)");
        t.run("insert into @t values (1, 'ann', '[ \"hush\" ]', '[ 1 ]'), (2, 'ann', '[ \"hush\" ]', null)");
        t.run("delete from @t");
        api.track(t.table, json("{'excludeColumns': ['pay']}").toString());

        var found = t.get("/v1/changes", "search", "ann", "op", "delete");

        assertThat(found.body()).doesNotContain("hush");
        assertThat(found.items())
                .extracting(entry -> entry.get("beforeText"))
                .containsExactly(json("{'note': '[ 1 ]'}"), null);
    }

    @Test // G7
    void theDefaultOfAColumnThatWasExcludedLaterIsNotShownEither() {
        var t = track("create table @t (id int primary key); insert into @t values (1)");
        t.run("alter table @t add pay text default 'hush'; alter table @t add price numeric default 1.50");
        api.track(t.table, json("{'excludeColumns': ['pay']}").toString());

        var found = t.get("/v1/changes", "dbUser", db.string("select session_user"), "op", "ddl");

        assertThat(found.body()).contains("add pay text default ?", "1.50").doesNotContain("hush");
    }

    @Test
    void anErasureReachesTheColumnThatOneOfItsNameReplaced() {
        var t = track("create table @t (id int primary key, email text)");
        t.run("insert into @t values (1, 'ann.example'), (2, 'bob.example')");
        t.run("alter table @t rename email to former; alter table @t add email varchar(80)");
        t.run("update @t set email = former");
        t.run("alter table @t drop former; delete from @t");

        api.post(
                        "/v1/erasures",
                        json("{'table': '" + t.table + "', 'key': {'id': 1}, 'columns': ['email']}")
                                .toString())
                .ok();

        assertThat(t.get("/v1/changes", "search", "ann.example").items()).isEmpty();
        assertThat(t.get("/v1/changes", "search", "bob.example").items()).hasSize(3);
    }

    private static List<Integer> found(Migrated t, String where) {
        return t.get("/v1/changes", "where", json(where).toString()).items().stream()
                .map(entry -> entry.at("/key/id").asInt())
                .toList();
    }
}
