package dev.tidemark.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ChangesViewTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void aQueryForOneTableMeetsNoOtherTablesRows() {
        var small = db.createTable("id int primary key, x int");
        var large = db.createTable("id int primary key, x text, doc json");
        api.track(small);
        api.track(large);
        db.execute("insert into " + large + " select n, 'text', '\"\\u0000\"' from generate_series(1, 5000) n");
        db.execute("insert into " + small + " values (1, 5), (2, 7); update " + small + " set x = 9 where id = 1");
        api.get("/v1/token").ok();
        db.execute("analyze tidemark.log, tidemark.shape");

        String ofSmall = "select after ->> 'x' from tidemark.changes where \"table\" = '" + small + "' and ";
        var conditions = Map.of(
                "after ->> 'x' = '7'", List.of("7"),
                "(after ->> 'x')::int > 5", List.of("7", "9"),
                "(before ->> 'x')::int = 5", List.of("9"));
        conditions.forEach((condition, expected) -> {
            assertThat(db.strings(ofSmall + condition)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(String.join("\n", db.strings("explain " + ofSmall + condition)))
                    .contains("log_by_table")
                    .doesNotContain("Seq Scan on log");
            try (var withoutIndexes = db.begin()) {
                withoutIndexes.execute("set local enable_nestloop = off");
                assertThat(withoutIndexes.strings(ofSmall + condition)).containsExactlyInAnyOrderElementsOf(expected);
            }
        });
        assertThat(String.join("\n", db.strings("explain select * from tidemark.changes where version = 1")))
                .doesNotContain("Seq Scan on log");
    }

    @Test
    void hasEveryEntryOfATableThatChangedItsShapeWithinATransaction() {
        var table = db.createTable("id int primary key");
        api.track(table);
        db.execute("""
                insert into %1$s values (1); alter table %1$s add a int; insert into %1$s values (2);
                alter table %1$s add b int; delete from %1$s""".formatted(table));
        db.insert(table, 3);

        var entries = api.get("/v1/changes", "table", table).items().stream()
                .map(entry -> entry.get("version") + "/" + entry.get("position"))
                .toList();

        assertThat(entries).hasSizeGreaterThanOrEqualTo(7);
        assertThat(db.strings(
                        "select version || '/' || position from tidemark.changes where \"table\" = ? order by version, position",
                        table.toString()))
                .isEqualTo(entries);
    }
}
