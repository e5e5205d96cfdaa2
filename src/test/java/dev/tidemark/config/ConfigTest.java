package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class ConfigTest extends ConfigCase {
    private static final String WHOLE = """
            schemas:
              $: {retention: p1y, excludeTables: [scratch]}
            tables:
              @t:
                excludeColumns: [V]
              @notes: {keepColumns: [api_key]}
            collections:
              $:
                tables:
                  - table: @notes
                    where: {owner: {claim: sub}}
                    columns: [owner, reset_token]
            subscriptions:
              $: {schema: $}
            """;

    @BeforeEach
    void createMoreTables() {
        run("""
                create table @notes (id int primary key, gone int, owner text, api_key text, reset_token text);
                alter table @notes drop gone; insert into @notes values (1, 'ann', 'k', 'r'), (2, 'bob', 'k', 'r');
                create table @other (id int primary key); insert into @other values (1); create table @scratch (id int)""");
    }

    @Test
    void aDryRunShowsWhatApplyingDoesAndARepeatDoesNothing() {
        var empty = setUp();
        var dryRun = send(WHOLE, "dryRun", true).ok();
        assertThat(setUp()).isEqualTo(empty);
        assertThat(dryRun.get("started")).hasToString(named("[\"@notes\",\"@other\",\"@t\"]"));
        assertThat(changes(dryRun)).hasSize(5).contains("/tables/$.t null {'excludeColumns':['v']}");

        assertThat(apply(WHOLE).get("changes")).isEqualTo(dryRun.get("changes"));

        run("insert into @t values (1, 'hush'); insert into @other values (2)");
        assertThat(inserted("t")).hasToString("[{\"id\":1}]");
        assertThat(inserted("other")).hasToString("[{\"id\":2}]");
        assertThat(syncedBy("ann")).hasToString("[{\"id\":1,\"owner\":\"ann\",\"reset_token\":\"r\"}]");
        assertThat(api.get("/v1/subscriptions/" + schema + "/changes").items()).isNotEmpty();
        long events = adminEvents();
        assertThat(changes(apply(WHOLE))).isEmpty();
        assertThat(changes(apply(setUp().toString()))).isEmpty();
        assertThat(adminEvents()).isEqualTo(events);

        String history = history();
        assertThat(changes(apply(WHOLE.replace("p1y", "P2Y")))).containsExactly("/schemas/$/retention 'P1Y' 'P2Y'");
        assertThat(history()).as("no reset").isEqualTo(history);
    }

    @Test
    void whatIsLeftOutStaysAndIsListed() {
        apply(WHOLE);
        api.put(path(t), Map.of("retention", "forever")).ok();
        var before = setUp();

        var report = apply("tables:\n  @t:\n");

        assertThat(setUp()).isEqualTo(before);
        assertThat(report.get("unlisted").valueStream().map(JsonNode::asText))
                .contains(
                        named("/tables/@t/retention"),
                        named("/tables/@notes"),
                        named("/schemas/$"),
                        named("/collections/$"));
        assertThat(changes(apply("tables: {@t: {retention: null}}")))
                .containsExactly("/tables/$.t/retention 'forever' null");
    }

    @Test
    void falseStopsAndDeletesButKeepsHistory() {
        apply(WHOLE);
        run("insert into @notes values (3)");

        assertThat(send("tables: {@notes: false}")
                        .assertProblem(409, "conflict")
                        .detail())
                .startsWith(named("At /tables/@notes: The collection $ needs"));
        String removal = "tables: {@notes: false, @later: false}\ncollections: {$: false}\nsubscriptions: {$: false}";
        assertThat(apply(removal).get("stopped")).hasToString(named("[\"@notes\"]"));
        assertThat(changes(apply(removal))).isEmpty();

        run("insert into @notes values (4); create table @later (id int primary key)");
        assertThat(inserted("notes")).extracting(row -> row.get("id").asInt()).containsExactly(3);
        api.get(path(table("later"))).assertStatus(404);
        api.get("/v1/subscriptions/" + schema).assertStatus(404);
        assertThat(apply("schemas: {$: false}").get("stopped")).hasToString(named("[\"@other\"]"));
        assertThat(apply(WHOLE).get("started")).hasToString(named("[\"@notes\",\"@other\"]"));
        assertThat(syncedBy("ann")).hasSize(1);
    }

    @Test
    void aRuleAndTheColumnThatItTestedGoTogether() {
        apply(WHOLE);
        String exclusion = "tables: {@notes: {excludeColumns: [owner]}}\n";

        send(exclusion).assertProblem(409, "conflict");
        apply(exclusion + "collections: {$: {tables: [{table: @notes, where: {id: {equals: 2}}, columns: []}]}}");

        assertThat(syncedBy("ann")).hasToString("[{\"id\":2}]");
    }

    @Test // G7
    void applyingAgainGivesUsersNoNewColumn() {
        String document = "tables: {@t: {}}\ncollections: {$: {tables: [{table: @t, where: all}]}}";
        apply(document);
        run("alter table @t add cost int; insert into @t values (1, 'a', 5)");

        assertThat(changes(apply(document))).isEmpty();
        apply(document.replace("where: all", "where: all, history: true"));

        assertThat(syncedBy("ann")).hasToString("[{\"id\":1,\"v\":\"a\"}]");
    }

    @Test // G9
    void aRenamedColumnStaysExcludedAndIsReadUnderItsNewName() {
        apply(WHOLE);
        run("alter table @t rename v to renamed");

        assertThat(changes(apply(WHOLE.replace("[V]", "[v]")))).isEmpty();
        assertThat(setUp().at(named("/tables/@t/excludeColumns"))).hasToString("[\"renamed\"]");
        api.track(t, Map.of("excludeColumns", List.of("renamed")));
        assertThat(apply(WHOLE).get("waiting").findValuesAsText("reason")).contains("There is no column \"V\".");
        assertThat(changes(apply(WHOLE))).isEmpty();

        run("insert into @t values (1, 'hush')");
        assertThat(history()).doesNotContain("hush");
    }

    @Test // G9
    void theDocumentNamesColumnsThatAreLeftOutForAFormerName() {
        apply("schemas: {$: {excludeColumns: [owner]}}");
        assertThat(setUp().get("tables")).isEmpty();

        run("alter table @notes rename owner to holder; alter table @notes rename api_key to code");

        assertThat(setUp().at(named("/tables/@notes/excludeColumns"))).hasToString("[\"code\",\"holder\"]");
        assertThat(changes(apply(setUp().toString()))).isEmpty();
    }

    @Test
    void aSubscriptionKeepsAMaxLagThatIsLeftOut() {
        apply("subscriptions: {$: {schema: $, maxLag: forever}}");

        assertThat(changes(apply("subscriptions: {$: {schema: $}}"))).isEmpty();
        assertThat(changes(apply("subscriptions: {$: {schema: $, actor: ann}}")))
                .containsExactly("/subscriptions/$/actor null 'ann'");
        assertThat(changes(apply("subscriptions: {$: {schema: $, actor: ann, maxLag: null}}")))
                .containsExactly("/subscriptions/$/maxLag 'forever' 'P7D'");
    }

    @Test
    void aDryRunSaysWhatAShorterRetentionWouldTake() {
        apply("tables: {@t: {}}");
        run("insert into @t values (1)");

        var report = send("tables: {@t: {retention: PT0S}}", "dryRun", true).ok();

        assertThat(report.get("expiring").findValuesAsText("table")).containsExactly(t.toString());
        assertThat(inserted("t")).hasSize(1);
    }

    @Test
    void aBusyTableFailsTheWholeDocumentAndNoDryRun() {
        var empty = setUp();
        try (var writer = db.begin()) {
            writer.execute(sql("insert into @other values (9)"));

            send(WHOLE, "dryRun", true).ok();
            assertThat(send(WHOLE).assertProblem(503, "unavailable").detail()).contains(sql("@other"));
        }
        assertThat(setUp()).isEqualTo(empty);
        assertThat(db.number("select count(*) from pg_trigger where tgrelid = ?::regclass", t.sql()))
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            retention: p1y       | retention: soon           | At /schemas/$/retention: retention was "soon"
            retention: p1y       | `retention: `             | At /schemas/$/retention: It has no value
            excludeColumns: [V]  | excludeColumns: # [V]     | At /tables/@t/excludeColumns: It has no value
            excludeColumns: [V]  | excludeColums: [v]        | At /tables/@t/excludeColums: It is not a known field
            excludeColumns: [V]  | excludeColumns: v         | At /tables/@t/excludeColumns: It must be an array
            excludeColumns: [V]  | excludeColumns: [id]      | At /tables/@t: id is part of the key
            excludeColumns: [V]  | excludeColumns: [*hidden] | has a YAML alias
            excludeColumns: [V]  | excludeColumns: [v        | at line 6
            @notes: {keep        | @T: {keep                 | At /tables/@T: It names the same as /tables/@t
            @notes: {keep        | @t: {keep                 | Duplicate field
            {claim: sub}         | {klaim: sub}              | At /collections/$/tables/0:
            table: @notes        | table: @scratch           | At /collections/$/tables/0: @scratch is not tracked
            table: @notes        | table: elsewhere.notes    | At /collections/$/tables/0: elsewhere.notes is not tracked
            {schema: $}          | {maxLag: long}            | At /subscriptions/$: maxLag was
            {schema: $}          | {webhook: {url: "http://127.0.0.1:9/", secret: whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA}} | must hold no secret
            subscriptions:       | subscription:             | At /subscription: It is not a known field
            """)
    void aMistakeIsNamedByItsPathAndNothingIsApplied(String right, String wrong, String message) {
        var empty = setUp();

        var answer = send(WHOLE.replace(right, wrong));

        assertThat(answer.status()).as(answer.body()).isIn(400, 409);
        assertThat(answer.detail()).contains(named(message));
        assertThat(setUp()).isEqualTo(empty);
    }

    @Test
    void readsAndTakesYamlWithNamesThatLookLikeOtherValues() {
        run("create table @odd (id int primary key, \"no\" text, \"1e3\" text, \"a: b\" text)");
        apply("tables: {@odd: {excludeColumns: [no, '1e3', 'a: b']}}");

        var yaml =
                api.withHeader("Accept", "application/yaml").get("/v1/config").assertStatus(200);

        assertThat(yaml.header("Content-Type")).startsWith("application/yaml");
        assertThat(yaml.body())
                .contains(named("  @odd:\n    excludeColumns:\n      - \"1e3\"\n      - \"a: b\"\n      - \"no\"\n"));
        send("# only a comment").assertProblem(400, "invalid_request");
        send("tables: {}\n---\ntables: {}").assertProblem(400, "invalid_request");
        api.withNewKey(Map.of("role", "auditor")).get("/v1/config").assertProblem(403, "forbidden");
    }

    private long adminEvents() {
        return db.number(
                "select count(*) from tidemark.admin_event where strpos(subject || coalesce(details::text, ''), ?) > 0",
                schema);
    }
}
