package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** G7: options belong to the data, not to the last request. */
@QuarkusTest
class OptionsTest extends TrackingCase {
    private static final String OPTIONS = "{'excludeColumns': ['v'], 'retention': 'forever', 'hold': true}";

    @ParameterizedTest
    @ValueSource(strings = {"table", "schema"})
    void aPutOfTheRetentionKeepsTheExclusions(String setOn) {
        api.put(setOn.equals("table") ? path(t) : "/v1/schemas/" + schema, json("{'excludeColumns': ['v']}"))
                .ok();

        put("t", "{'retention': 'P7Y'}");
        db.insert(t, 1, "hunter2");

        assertThat(history()).contains("insert").doesNotContain("hunter2");
        assertThat(leftOut("t")).containsExactly("v " + setOn);
        assertThat(retention("t")).isEqualTo("P7Y");
    }

    @Test
    void aPutWithoutABodyChangesNothing() {
        var before = put("t", OPTIONS).get("options");
        var reader = api.readerFromNow("table", t);

        assertThat(put("t", null).get("options")).isEqualTo(before);
        assertThat(retention("t")).isEqualTo("forever");
        assertThat(reader.poll()).isEmpty();
    }

    @Test
    void nullClearsOneOption() {
        put("t", OPTIONS);

        assertThat(put("t", "{'excludeColumns': null, 'hold': null}").get("ownOptions"))
                .hasToString(json("{'retention':'forever'}"));
        db.insert(t, 1, "shown");
        assertThat(history()).contains("shown");
    }

    @ParameterizedTest
    @CsvSource({
        "table, table, table",
        "schema, table, table",
        "schema, schema, schema",
        "table, schema, schema",
        "schema, schema, table"
    })
    void optionsLastThroughAStop(String setOn, String stopped, String resumed) {
        api.put(pathOf(setOn), json(OPTIONS)).ok();
        api.delete(pathOf(stopped)).assertStatus(204);
        assertThat(api.get("/v1/tables", "history", true).body()).contains(t.toString());
        assertThat(retention("t")).isEqualTo("forever");

        api.put(pathOf(resumed), null).ok();
        db.insert(t, 1, "hunter2");

        assertThat(history()).contains("insert").doesNotContain("hunter2");
        assertThat(info("t").get("options"))
                .hasToString(json("{'capture':'rows','excludeColumns':['v'],'retention':'forever','hold':true}"));
    }

    @Test
    void trackingASchemaAgainKeepsItsOptions() {
        putSchema(OPTIONS);

        assertThat(putSchema("{}").get("options")).hasToString(json(OPTIONS).replace(" ", ""));
        assertThat(leftOut("t")).containsExactly("v schema");
    }

    @Test
    void aSchemasExclusionsAddToTheTablesAndEachOptionSaysWhereItIsFrom() {
        run("alter table @t add w text, add x text");
        put("t", "{'excludeColumns': ['w'], 'retention': 'P7Y'}");
        var answer = putSchema("{'excludeColumns': [' V'], 'retention': 'P1Y', 'hold': true}");

        assertThat(answer.get("leftOut").findValuesAsText("column")).containsExactly("v", "w");
        assertThat(leftOut("t")).containsExactly("v schema", "w table");
        assertThat(info("t").get("optionSources"))
                .hasToString(
                        json(
                                "{'capture':'default','includeColumns':'default','key':'default','retention':'table','archiveAfter':'default','hold':'schema'}"));

        put("t", "{'excludeColumns': [], 'retention': null}");
        assertThat(leftOut("t")).containsExactly("v schema");
        assertThat(retention("t")).isEqualTo("P1Y");
        assertThat(api.put(path(t), json("{'keepColumns': ['v']}"))
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("its schema's excludeColumns");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "schema"})
    void theSameRequestAfterARenameRevealsNothing(String setOn) {
        api.put(pathOf(setOn), json(OPTIONS)).ok();
        run("alter table @t rename v to w");

        api.put(pathOf(setOn), json(OPTIONS)).ok();
        run("alter table @t add v text; insert into @t values (1, 'hunter2', 'hunter3')");

        assertThat(history()).contains("insert").doesNotContain("hunter");
        assertThat(info("t").at("/options/excludeColumns")).hasToString(json("['w','v']"));
    }

    @Test
    void excludingAColumnDoesNotLiftTheInclusions() {
        run("alter table @t add w text, add x text");
        put("t", "{'includeColumns': ['v', 'w']}");

        JsonNode options = put("t", "{'excludeColumns': ['v']}").get("options");
        put("t", options.toString());

        assertThat(leftOut("t")).containsExactly("v table", "x not_included");
    }

    @Test
    void aTableTakesItsSchemasOptionsAlongAndGetsThoseOfItsNewSchema() {
        String other = db.createSchema();
        run("alter table @t add w text");
        api.put("/v1/schemas/" + other, json("{'excludeColumns': ['w']}")).ok();
        putSchema(OPTIONS);

        run("alter table @t set schema " + other);
        schema = other;

        assertThat(leftOut("t")).containsExactly("v table", "w schema");
        assertThat(retention("t")).isEqualTo("forever");
    }

    @Test
    void aNewTableLeavesOutWhatAnotherExcludesUntilAnAdminSaysOtherwise() {
        run("create table @older (id int primary key, v text)");
        put("t", "{'excludeColumns': ['v']}");
        putSchema("{}");

        run(
                "create table @newer (n int primary key); alter table @newer add \"V\" text; insert into @newer values (1, 'hunter2')");
        put("newer", "{'retention': 'P1Y'}");
        assertThat(history()).contains("insert").doesNotContain("hunter2");
        assertThat(leftOut("newer")).containsExactly("V inherited");
        assertThat(leftOut("older")).isEmpty();

        put("newer", "{'excludeColumns': []}");
        assertThat(leftOut("newer")).isEmpty();
    }

    @Test
    void aSchemaSkipsItsExcludedTablesAndTheirCopiesUntilTheyAreNoLongerListed() {
        run("create table @cache (k int, content text); create table @cache_locks (k int, owner text)");
        putSchema("{}");

        putSchema("{'excludeTables': ['%s.Cache', 'tmp_*']}".formatted(schema));
        run("create table @tmp_1 (); create table @tmpl (); create table @cache_new (like @cache)");
        assertThat(skipped(putSchema("{}")))
                .containsExactly(
                        "cache is in excludeTables.",
                        "cache_new looks like a copy of cache, which is in excludeTables.",
                        "tmp_1 is in excludeTables.");

        assertThat(skipped(putSchema("{'excludeTables': null}"))).isEmpty();
        api.put("/v1/schemas/" + schema, json("{'excludeTables': ['cahce']}")).assertProblem(400, "invalid_request");
        api.put(path(t), json("{'excludeTables': ['t']}")).assertProblem(400, "invalid_request");
    }

    @Test
    void aSchemaSkipsTheTablesOfAnExtension() {
        run("alter extension plpgsql add table @t");
        try {
            assertThat(skipped(putSchema("{}"))).containsExactly("t belongs to the extension plpgsql.");
        } finally {
            run("alter extension plpgsql drop table @t");
        }
    }

    @Test
    void aDroppedTablesHoldCanBeLifted() {
        put("t", OPTIONS);
        run("drop table @t");

        assertThat(put("t", "{'hold': false}").at("/options/hold").asBoolean(true))
                .isFalse();
        api.put(path(t), null).assertProblem(404, "not_found");
    }

    @Test
    void aKeyWhoseNotNullIsNotValidatedIsRefused() {
        assumeTrue(db.number("select current_setting('server_version_num')::int") >= 180_000);
        run("""
                insert into @t values (1, null), (2, null), (3, 'a'); create unique index by_v on @t (v);
                alter table @t add constraint filled not null v not valid""");

        assertThat(api.put(path(t), json("{'key': 'by_v'}"))
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("non-null columns");

        run("update @t set v = id; alter table @t validate constraint filled");
        assertThat(put("t", "{'key': 'by_v'}").get("key")).hasToString("[\"v\"]");
    }

    private String pathOf(String what) {
        return what.equals("table") ? path(t) : "/v1/schemas/" + schema;
    }

    @Test
    void aPutOfASchemaHandsItsTablesOnlyWhatItsBodyNames() {
        putSchema("{}");
        put("t", "{'excludeColumns': ['v']}");
        String before = retention("t");
        // As an upgrade leaves it: the schema has a retention that a table with options of its own never had.
        db.execute(
                "update tidemark.tracked_schema set options = ?::jsonb where name = ?",
                json("{'retention': 'P77Y'}"),
                schema);

        putSchema(null);
        assertThat(retention("t")).isEqualTo(before);
        putSchema("{'capture': 'keys'}");
        assertThat(retention("t")).isEqualTo(before);
        api.delete("/v1/schemas/" + schema).assertStatus(204);
        run("create table @meanwhile (id int primary key)");
        put("meanwhile", "{}");
        putSchema(null);
        assertThat(retention("t")).isEqualTo(before);
        assertThat(retention("meanwhile")).isEqualTo("P77Y");

        putSchema("{'retention': 'P77Y'}");
        assertThat(retention("t")).isEqualTo("P77Y");
    }
}
