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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                "id int primary key, owner varchar(20) not null, project int, at timestamptz default now(), tags text[]");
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
                        "{'owner': {'claim': 'sub', 'like': 'x'}}", "malformed",
                        "{'project': {'equals': 'one'}}", "integer",
                        "{'tags': {'claim': 'iat'}}", "cannot compare",
                        "{'owner': {'in': {'table': '@members', 'column': 'project', 'where': 'all'}}}", "same kind")
                .forEach((where, cause) -> assertThat(save("{'table': '@docs', 'where': " + where + "}")
                                .assertProblem(400, "invalid_request")
                                .detail())
                        .contains(cause));
        api.get(path).assertProblem(404, "not_found");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'where': {'at': {'gt': '2027-01-02 09:30'}}                            | with an offset
            'where': {'at': {'gt': '9999999-01-02'}}                               | is no timestamp
            'where': {'project': {'lt': [1, 2]}}                                   | is no integer
            'where': {'project': {'in': [1, 2]}}                                   | use 'equals'
            'where': {'project': {'param': 'open'}}                                | outside the 'subset'
            'where': {'claims': {'app': {'role': 'x'}}}                            | claim "app"
            'where': {'exists': {'table': '@members'}}                             | 'exists'
            'where': 'all', 'columns': 'owner'                                     | 'columns'
            'where': 'all', 'columns': {'a': 'owner', 'b': 'owner'}                | two names
            'where': 'all', 'columns': ['owner'], 'subset': {'at': {'gt': {'param': 'p'}}} | which the rule hides
            'where': 'all', 'check': 'all'                                         | no 'write'
            'where': 'all', 'write': ['insert'], 'writeWhere': {'delete': 'all'}   | "delete"
            'where': 'all'}, {'table': '@docs', 'where': 'all'                     | no row would reach it
            'where': {'id': {'gt': 1}}, 'columns': {'a': 'at'}}, {'table': '@docs', 'where': 'all', 'columns': {'b': 'at'} | two names
            """)
    void namesWhatIsWrongWithAnyPartOfARule(String rule, String cause) {
        assertThat(save("{'table': '@docs', " + rule + "}")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains(cause);
    }

    @Test
    void givesBackEachOfATablesRulesUnderTheNamesThatDevicesUse() {
        var rules = """
                {'table': '@docs', 'columns': {'ref': 'id', 'who': 'owner', 'when': 'at'}, 'history': true,
                 'where': {'claims': {'role': 'manager', 'level': [1, 2]}, 'project': {'gte': 1, 'lt': {'claim': 'top'}},
                           'not': {'exists': {'table': '@members', 'where': {'who': {'claim': 'sub'}}}}},
                 'subset': {'anyOf': [{'at': {'gte': {'param': 'since'}}}, {'id': {'param': 'open'}}]},
                 'write': ['update', 'delete'], 'writeWhere': {'delete': {'at': {'not': {'equals': null}}}},
                 'check': {'at': {'lte': '2027-01-02T00:00:00Z'}}},
                {'table': '@docs', 'columns': 'all', 'where': {'owner': {'claim': 'sub'}}}""";
        var saved = save(rules).ok().path("tables");

        for (int i = 0; i < 2; i++) {
            var described = saved.get(i);
            TestJson.parse(json("[" + rules + "]"))
                    .get(i)
                    .forEachEntry(
                            (name, sent) -> assertThat(described.path(name)).isEqualTo(sent));
        }
        assertThat(saved.at("/1/key")).hasToString("[\"ref\"]");
        assertThat(saved.at("/1/fields").findValuesAsText("name"))
                .containsExactly("ref", "who", "project", "when", "tags");

        db.execute("alter table " + docs.sql() + " add who text");
        assertThat(api.get(path).ok().path("tables").findValuesAsText("problem"))
                .hasSize(2)
                .allMatch(problem -> problem.contains("two columns"));
    }

    @Test // G7
    void namingASecretColumnCapturesItAndOnlyNamingItSendsIt() {
        db.execute("alter table " + docs.sql() + " add api_key text, add reset_token text, add password text");
        var rules = """
                {'table': '@docs', 'where': {'id': {'equals': 1}}, 'columns': ['api_key']},
                {'table': '@docs', 'where': {'id': {'equals': 2}}, 'columns': 'all'},
                {'table': '@docs', 'where': {'reset_token': {'claim': 'sub'}}}""";
        save("{'table': '@docs', 'where': 'all', 'columns': ['password', 'absent']}")
                .assertProblem(400, "invalid_request");
        assertThat(save(rules).ok()).isEqualTo(save(rules).ok());
        var reader = api.readerFromNow("table", docs);

        db.execute("insert into " + docs.sql() + " (id, owner, api_key, reset_token, password)"
                + " select n, 'x', 'key-' || n, 'holder', 'hunter2' from generate_series(1, 3) n");

        assertThat(reader.poll().toString()).contains("key-3", "holder").doesNotContain("hunter2");
        var pulled = api.asUser("holder").get("/v1/sync", "collection", path.substring(path.lastIndexOf('/') + 1));
        assertThat(pulled.body()).contains("key-1", "\"id\":3").doesNotContain("key-2", "key-3", "holder", "hunter2");
    }

    @Test
    void aColumnMayBeNamedLikeAWordOfTheLanguage() {
        db.execute("alter table " + docs.sql() + " add claims text, add update bool");
        var saved = save("""
                {'table': '@docs', 'where': {'claims': {'claim': 'sub'}},
                 'write': ['update'], 'writeWhere': {'update': {'equals': true}}}""").ok();

        assertThat(saved.at("/warnings/0").asText()).endsWith("(claims)");
        assertThat(saved.at("/tables/0/writeWhere")).hasToString("{\"update\":{\"equals\":true}}");
    }

    @Test
    void advisesOnIndexesForRangesSubsetsAndRoles() {
        var rule = "{'table': '@docs', 'where': {'claims': {'role': 'manager'}}%s}";
        assertThat(save(rule.formatted("")).ok().path("warnings")).isEmpty();
        assertThat(save(rule.formatted(", 'subset': {'at': {'gte': {'param': 'since'}}}"))
                        .ok()
                        .at("/warnings/0")
                        .asText())
                .endsWith("create index on " + docs + " (at)");

        db.execute("create index on " + docs.sql() + " (owner)");
        assertThat(save(rule.formatted(", 'subset': {'owner': {'not': 'x'}}"))
                        .ok()
                        .at("/warnings/0")
                        .asText())
                .contains("No index serves");
        assertThat(save(rule.formatted(", 'subset': {'owner': {'gt': 'm'}}"))
                        .ok()
                        .at("/warnings/0")
                        .asText())
                .endsWith("(owner collate \"C\")");
        db.execute("create index on " + docs.sql() + " (owner collate \"C\")");
        assertThat(api.get(path).ok().path("warnings"))
                .singleElement()
                .asString()
                .contains("cannot find changes by value");

        assertThat(
                        save("{'table': '@docs', 'where': {'exists': {'table': '@members', 'where': {'project': {'claim': 'p'}}}}}")
                                .ok()
                                .at("/warnings/0")
                                .asText())
                .endsWith("create index on " + members + " (project)");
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
