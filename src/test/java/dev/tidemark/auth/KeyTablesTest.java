package dev.tidemark.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.feed.OneTable;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G7: a key's tables are bound to those tables, not to their names. */
@QuarkusTest
class KeyTablesTest extends OneTable {
    @Test
    void aKeyFollowsItsTableThroughARenameAndAMove() {
        var auditor = keyFor(table);
        db.insert(table, 1, "first");
        long version = feed.page("/v1/token").get("version").asLong();
        var moved = new TableName(db.createSchema(), "renamed");
        write("alter table % set schema " + moved.schema());
        db.execute("alter table %s.%s rename to renamed".formatted(moved.schema(), table.name()));
        db.insert(moved, 2);

        for (var scope : List.of(
                new Feed(auditor), new Feed(auditor, "table", moved), new Feed(auditor, "schema", moved.schema()))) {
            assertThat(Feed.summaries(scope.changes("op", "insert"))).containsExactly("insert 1", "insert 2");
        }
        assertThat(auditor.get("/v1/rows", "table", moved, "version", version).items())
                .extracting(item -> item.at("/row/v").asText())
                .containsExactly("first");
        assertThat(auditor.get("/v1/rows", "table", moved).items()).hasSize(2);
        assertThat(auditor.get("/v1/sync", "table", moved).items()).hasSize(2);
        assertThat(auditor.get("/v1/tables").ok().get("items").findValuesAsText("table"))
                .containsExactly(moved.toString());
        auditor.get("/v1/tables/" + moved).ok();
        var identity = auditor.get("/v1/me").ok();
        assertThat(identity.get("tables")).hasToString("[\"" + moved + "\"]");
        assertThat(api.get("/v1/keys").items())
                .filteredOn(key -> key.get("id").equals(identity.get("keyId")))
                .extracting(key -> key.get("tables"))
                .containsExactly(identity.get("tables"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"salaries_%2$s", "%1$sroll", "pre%1$s"})
    void aTableThatTakesTheNameIsNotGranted(String itsName) {
        var auditor = keyFor(table);
        var salaries = new TableName(table.schema(), itsName.formatted(table.name(), TestDatabase.uniqueName("s")));
        db.execute("create table " + salaries + " (id int primary key, v text)");
        api.track(salaries);
        db.insert(salaries, 1, "confidential");
        write("alter table % rename to " + TestDatabase.uniqueName("old") + "; alter table " + salaries + " rename to "
                + table.name());
        db.insert(table, 2, "confidential");

        for (String path : List.of("/v1/changes", "/v1/net-changes", "/v1/rows", "/v1/sync", "/v1/transactions")) {
            auditor.get(path, "table", table).assertProblem(403, "forbidden");
        }
        auditor.get("/v1/tables/" + table).assertProblem(403, "forbidden");
        assertThat(auditor.get("/v1/changes").ok().toString()).doesNotContain("confidential");
        assertThat(auditor.get("/v1/sync").ok().toString()).doesNotContain("confidential");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"retention\": \"P7Y\"}"})
    void aTableThatTakesAnothersNameKeepsItsKeyAndBringsItNothingOfTheOther(String options) {
        api.track(table, options);
        var salaries = db.createTable("id int primary key, v text");
        api.track(salaries);
        db.insert(salaries, 1, "confidential");
        var auditor = keyFor(table);

        db.execute("alter table %1$s rename to %2$s_old; alter table %3$s rename to %2$s"
                .formatted(salaries, salaries.name(), table));
        db.insert(salaries, 2, "granted");
        write("create table % (id int primary key, v text)");
        api.track(table);
        db.insert(table, 3, "confidential");

        for (var scope : List.of(new Feed(auditor), new Feed(auditor, "table", salaries))) {
            assertThat(Feed.summaries(scope.changes("op", "insert"))).containsExactly("insert 2");
        }
    }

    @Test
    void aKeyGoesOnThroughSeveralSwapsAStopAndABackupUnderTheOldTablesName() {
        var member = db.createTable(db.createSchema(), "id int primary key");
        String schema = "/v1/schemas/" + member.schema();
        api.put(schema, Map.of()).ok();
        var auditor = keyFor(member);
        for (int id = 1; id <= 2; id++) {
            db.insert(member, id);
            db.execute("""
                    create table %1$s_new (like %1$s including all);
                    alter table %1$s rename to %2$s_old; alter table %1$s_new rename to %2$s; drop table %1$s_old""".formatted(member, member.name()));
        }
        api.delete(schema).assertStatus(204);
        api.put(schema, Map.of()).ok();
        db.insert(member, 3);
        db.execute("create table %1$s_old as table %1$s".formatted(member));

        assertThat(Feed.summaries(new Feed(auditor).changes("op", "insert")))
                .containsExactly("insert 1", "insert 2", "insert 3");
        api.get("/v1/tables/" + member + "_old").ok();
        auditor.get("/v1/tables/" + member + "_old").assertProblem(403, "forbidden");
    }

    @Test
    void aKeyGoesOnThroughACopyAndSwap() {
        var member = db.createTable(db.createSchema(), "id int primary key");
        api.put("/v1/schemas/" + member.schema(), Map.of()).ok();
        var madeBefore = keyFor(member);
        db.insert(member, 1);
        db.execute("create table %1$s_new (like %1$s including all)".formatted(member));
        db.execute("drop table %1$s; alter table %1$s_new rename to %2$s".formatted(member, member.name()));
        db.insert(member, 2);

        for (var auditor : List.of(madeBefore, keyFor(member))) {
            assertThat(Feed.summaries(new Feed(auditor, "table", member).changes("op", "insert")))
                    .containsExactly("insert 1", "insert 2");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyGoesOnToTheCopyWhileTheOldTableIsKept(boolean copyIsTrackedFirst) {
        var member = db.createTable(db.createSchema(), "id int primary key");
        api.put(copyIsTrackedFirst ? "/v1/schemas/" + member.schema() : "/v1/tables/" + member, Map.of())
                .ok();
        var auditor = keyFor(member);
        db.insert(member, 1);

        for (int round = 2; round <= 3; round++) {
            db.execute("create table %s.pgosc_st_%s_1 (like %s including all)"
                    .formatted(member.schema(), member.name(), member));
            db.execute("alter table %1$s rename to pgosc_op_%2$s_%3$d; alter table %4$s.pgosc_st_%2$s_1 rename to %2$s"
                    .formatted(member, member.name(), round, member.schema()));
            db.insert(member, round);
        }

        assertThat(Feed.summaries(new Feed(auditor, "table", member).changes("op", "insert")))
                .containsExactly("insert 1", "insert 2", "insert 3");
        assertThat(auditor.get("/v1/me").ok().get("tables")).hasToString("[\"" + member + "\"]");
    }

    @Test
    void aNameThatNoTableHasMeansTheNextToGetItAndNotAFormerHolder() {
        db.insert(table, 1);
        write("alter table % rename to " + TestDatabase.uniqueName("archive"));
        var later = db.createTable("id int primary key");
        var auditor = keyFor(table, later);
        auditor.get("/v1/changes", "table", later).assertProblem(404, "table_not_tracked");

        api.track(later);
        db.insert(later, 2);
        db.execute("alter table " + later + " rename to " + TestDatabase.uniqueName("t"));

        assertThat(Feed.summaries(new Feed(auditor).changes("op", "insert"))).containsExactly("insert 2");
    }

    private TestApi keyFor(TableName... tables) {
        return api.withNewKey(Map.of("role", "auditor", "tables", List.of(tables)));
    }
}
