package dev.tidemark.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CollectionsTest {
    private static final String BY_MEMBERSHIP = """
            {'table': '@docs',
             'where': {'project': {'in': {'table': '@members', 'column': 'project', 'where': {'who': {'claim': 'sub'}}}}}}""";
    private static final String BY_OWNER = "{'table': '@docs', 'where': {'owner': {'claim': 'sub'}}}";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private final String path = "/v1/collections/" + TestDatabase.uniqueName("c");
    private TableName docs;
    private TableName members;

    @BeforeEach
    void createTables() {
        docs = db.createTable(
                "id int primary key, owner varchar(20) not null, project int, at timestamptz default now()");
        members = db.createTable("project int, who text, primary key (who, project)");
        api.track(docs);
        api.track(members);
    }

    @Test
    void savesListsAndDeletesOnRecord() {
        var rule = """
                {'table': '@docs', 'columns': ['owner', 'at'], 'write': ['insert'], 'writeColumns': ['owner'],
                 'where': {'at': {'equals': null}, 'anyOf': [{'owner': {'claim': 'sub'}}, {'project': {'equals': [1, 2]}}]}}""";
        var saved = save(rule).ok();

        TestJson.parse(json(rule))
                .forEachEntry((name, sent) ->
                        assertThat(saved.at("/tables/0/" + name)).isEqualTo(sent));
        assertThat(saved.at("/tables/0/fields").findValuesAsText("name")).containsExactly("id", "owner", "at");
        assertThat(saved.at("/tables/0/fields/2")).isEqualTo(TestJson.parse(json("""
                {'name': 'at', 'type': 'timestamp with time zone', 'form': {'kind': 'timestamptz'},
                 'nullable': true, 'hasDefault': true, 'writable': false}""")));
        assertThat(api.get(path).ok()).isEqualTo(saved);
        assertThat(api.get("/v1/collections").items()).contains(saved);

        api.delete(path).assertStatus(204);
        api.get(path).assertProblem(404, "not_found");
        assertThat(db.strings(
                        "select action from tidemark.admin_event where subject = ? order by id",
                        saved.path("name").asText()))
                .containsExactly("collection.save", "collection.delete");
    }

    @Test // G7
    void onlyAdminsReachRules() {
        save(BY_OWNER).ok();

        api.asUser("ann").get(path).assertProblem(403, "forbidden");
        api.withNewKey("{\"role\": \"auditor\"}").delete(path).assertProblem(403, "forbidden");
    }

    @Test
    void saysWhenARuleCannotUseAnIndex() {
        assertThat(save(BY_MEMBERSHIP).ok().path("warnings"))
                .singleElement()
                .asString()
                .contains("create index on " + docs + " (project)");

        db.execute("create index on " + docs.sql() + " (project)");
        assertThat(api.get(path).ok().path("warnings")).isEmpty();
    }

    @Test
    void refusesARuleThatMakesNoSenseByItsCause() {
        Map.of(
                        "null", "'where'",
                        "{}", "empty",
                        "{'anyOf': []}", "empty",
                        "{'ownr': {'claim': 'sub'}}", "no column",
                        "{'owner': 'ann'}", "malformed",
                        "{'owner': {'claim': 'sub', 'equals': 'x'}}", "malformed",
                        "{'project': {'equals': 'one'}}", "integer",
                        "{'at': {'claim': 'iat'}}", "cannot compare",
                        "{'owner': {'in': {'table': '@members', 'column': 'project', 'where': 'all'}}}", "same kind")
                .forEach((where, cause) -> assertThat(save("{'table': '@docs', 'where': " + where + "}")
                                .assertProblem(400, "invalid_request")
                                .detail())
                        .contains(cause));
        save(BY_OWNER + "," + BY_OWNER).assertProblem(400, "invalid_request");
        api.get(path).assertProblem(404, "not_found");
    }

    @Test // G7
    void needsItsTablesTrackedWithValues() {
        api.track(docs, json("{'excludeColumns': ['owner']}"));
        save(BY_OWNER).assertProblem(409, "conflict");
        api.track(members, json("{'capture': 'keys'}"));
        save(BY_MEMBERSHIP).assertProblem(409, "conflict");
        api.delete("/v1/tables/" + members);
        save(BY_MEMBERSHIP).assertProblem(409, "conflict");

        var keyless = api.track(db.createTable("n int")).table();
        save("{'table': '" + keyless + "', 'where': 'all'}").assertProblem(422, "key_required");
    }

    @Test // G7
    void keepsTrackingFromBeingUndoneUnderIt() {
        save(BY_MEMBERSHIP).ok();

        api.delete("/v1/tables/" + members).assertProblem(409, "conflict");
        api.put("/v1/tables/" + members, json("{'capture': 'keys'}")).assertProblem(409, "conflict");
        api.put("/v1/tables/" + docs, json("{'excludeColumns': ['project']}")).assertProblem(409, "conflict");

        api.track(docs, json("{'excludeColumns': ['owner']}"));
        assertThat(api.get(path).ok().at("/tables/0").has("problem")).isFalse();
    }

    @Test // G7
    void aMembershipTableIsWritableOnlyOnStatedTermsInAnyCollection() {
        var open = "{'table': '@members', 'where': {'who': {'claim': 'sub'}}, 'write': ['insert']%s}";
        api.put(path + "-other", json("{'tables': [" + open.formatted("") + "]}"))
                .ok();

        save(BY_MEMBERSHIP).assertProblem(409, "conflict");
        api.delete(path + "-other");
        save(BY_MEMBERSHIP + "," + open.formatted(", 'writeColumns': []")).assertProblem(409, "conflict");
        save(BY_MEMBERSHIP + "," + open.formatted(", 'writeColumns': [], 'writeWhere': 'all'"))
                .ok();
    }

    @Test // G7
    void survivesRenamesAndWideningAndClosesOnAnythingElse() {
        save(BY_MEMBERSHIP).ok();

        db.execute("alter table %1$s rename who to person; alter table %1$s alter project type bigint"
                .formatted(members.sql()));
        var open = api.get(path).ok().at("/tables/0");
        assertThat(open.has("problem")).isFalse();
        assertThat(open.at("/where/project/in/where").has("person")).isTrue();

        db.execute("alter table " + members.sql() + " alter project type text");
        assertThat(api.get(path).ok().at("/tables/0/problem").asText()).contains("changed from integer to text");

        db.execute("drop table " + members.sql());
        assertThat(api.get(path).ok().at("/tables/0/problem").asText()).contains("dropped");
    }

    private TestResponse save(String rules) {
        return api.put(path, json("{'tables': [" + rules + "]}"));
    }

    private String json(String text) {
        return text.replace('\'', '"').replace("@docs", docs.toString()).replace("@members", members.toString());
    }
}
