package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class AuditorAccessTest extends OneTable {
    @Test // G7
    void aRestrictedAuditorSeesOnlyItsTablesInEveryScope() {
        var secret = db.createTable("id int primary key");
        api.track(secret);
        var auditor = api.withNewKey(Map.of("role", "auditor", "tables", List.of(table)));
        String since = new Feed(auditor).token();
        db.execute("insert into " + secret.sql() + " values (9); alter table " + secret.sql() + " add hidden int");
        db.insert(table, 1);

        assertThat(Feed.summaries(new Feed(auditor).changes("since", since))).containsExactly("insert 1");
        assertThat(Feed.summaries(new Feed(auditor, "schema", "public").changes()))
                .containsExactly("reset", "insert 1");
        assertThat(Feed.summaries(new Feed(auditor).netChanges("since", since))).containsExactly("insert 1");
        assertThat(auditor.get("/v1/ddl", "since", since).items()).isEmpty();
        auditor.get("/v1/changes", "column", "hidden").assertProblem(400, "invalid_request");
        auditor.get("/v1/tokens/" + new Feed(api, "table", secret).token()).assertProblem(403, "forbidden");
        for (String path : List.of("/v1/token", "/v1/changes", "/v1/changes/stream", "/v1/net-changes", "/v1/ddl")) {
            auditor.get(path, "table", secret).assertProblem(403, "forbidden");
            auditor.get(path, "table", "not_even_tracked").assertProblem(403, "forbidden");
            auditor.get(path, "schema", "other").assertProblem(403, "forbidden");
            api.asUser("ann").get(path, "table", table).assertProblem(403, "forbidden");
        }
        auditor.post("/v1/retention/run", null).assertProblem(403, "forbidden");
    }

    @Test // G7
    void aKeyForATablesNewNameReadsAllOfItsHistory() {
        write("insert into % values (1, 'confidential'); update % set v = 'scrubbed'");
        var renamed = new TableName("public", TestDatabase.uniqueName("open"));
        write("alter table % rename to " + renamed.name());
        db.insert(renamed, 2);
        var auditor = new Feed(api.withNewKey(Map.of("role", "auditor", "tables", List.of(renamed))), "table", renamed);

        assertThat(Feed.summaries(auditor.changes("key", "{\"id\": 1}"))).containsExactly("insert 1", "update 1");
        assertThat(Feed.summaries(auditor.changes("column", "v"))).containsExactly("update 1");
        assertThat(Feed.summaries(auditor.netChanges())).containsExactly("insert 1", "insert 2");
        assertThat(auditor.page("/v1/activity").get("total").asInt())
                .isEqualTo(auditor.changes().size());
    }

    @Test // G4, G7
    void aKeyForASchemaIsToldThatATablesTimeElsewhereIsLeftOut() {
        write("insert into % values (1, 'confidential'); update % set v = 'scrubbed'");
        String schema = db.createSchema();
        write("alter table % set schema " + schema);
        db.insert(new TableName(schema, table.name()), 2);
        var auditor = new Feed(api.withNewKey(Map.of("role", "auditor", "schemas", List.of(schema))));

        var page = auditor.get("/v1/changes");
        assertThat(page.body())
                .contains("\"id\":2")
                .doesNotContain("confidential", "public." + table.name() + "\",\"op");
        assertThat(page.ok().get("gaps").findValuesAsText("reason")).contains("not_granted");
        auditor.get("/v1/net-changes").assertProblem(403, "forbidden");
        assertThat(Feed.summaries(auditor.netChanges("partial", true))).containsExactly("insert 2");
    }

    @Test // G7
    void netChangesAreRefusedAcrossAForbiddenSchemaThatOnlySupersededEntriesHave() {
        var auditor = new Feed(api.withNewKey(Map.of("role", "auditor", "schemas", List.of("public"))), "table", table);
        var hidden = new TableName(db.createSchema(), table.name());
        write("insert into % select generate_series(1, 100)");
        write("alter table % set schema " + hidden.schema());
        db.execute("update " + hidden.sql() + " set n = 1 where id = 1");
        db.execute("alter table " + hidden.sql() + " set schema public");
        write("update % set n = 2");

        auditor.get("/v1/net-changes", "since", start, "limit", 1).assertProblem(403, "forbidden");
    }

    @Test
    void aCollectionIsAScope() {
        String name = TestDatabase.uniqueName("c");
        api.put("/v1/collections/" + name, Map.of("tables", List.of(Map.of("table", table, "where", "all"))))
                .ok();
        var collection = new Feed(api, "collection", name);
        String since = collection.token();
        db.insert(table, 1);

        assertThat(Feed.summaries(collection.changes("since", since))).containsExactly("insert 1");
        assertThat(api.get("/v1/tokens/" + since).ok().at("/scope/collection").asText())
                .isEqualTo(name);
        api.withNewKey(Map.of("role", "auditor", "schemas", List.of("other")))
                .get("/v1/changes", "collection", name)
                .assertProblem(403, "forbidden");
    }
}
