package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that takes a tracked table's name takes its options and its history. */
@QuarkusTest
class SwapTest extends TrackingCase {
    @BeforeEach
    void addAColumn() {
        run("alter table @t add note text");
    }

    static Stream<Arguments> swaps() {
        return Stream.of(Swap.values()).flatMap(swap -> Stream.of(Arguments.of(swap, true), Arguments.of(swap, false)));
    }

    @ParameterizedTest // G7
    @MethodSource("swaps")
    void aSwapKeepsExclusionsRetentionHistoryAndTokens(Swap swap, boolean inATrackedSchema) {
        if (inATrackedSchema) {
            putSchema("{}");
        }
        put("t", "{'excludeColumns': ['v'], 'retention': 'P7Y'}");
        run("alter table @t rename v to w; insert into @t values (1, 'hunter2', 'first')");
        var reader = api.readerFromNow("table", t);

        // Only a tracked schema's swaps are sealed step by step, so that both orders are tried.
        swap.run(db, schema, () -> api.get(inATrackedSchema ? "/v1/token" : "/v1/me"));
        run("update @t set w = 'hunter3', note = 'second'");

        assertThat(history()).doesNotContain("hunter");
        assertThat(retention("t")).isEqualTo("P7Y");
        assertThat(notes("key", "{\"id\": 1}"))
                .startsWith("first")
                .endsWith("second")
                .containsOnlyOnce("second");
        assertThat(reader.poll().toString()).containsSubsequence("table_replaced", "second");
        await().until(() -> db.number(sql("select count(*) from pg_trigger where tgrelid = '@t'::regclass")) == 2);
    }

    @ParameterizedTest // G7
    @ValueSource(strings = {"{'includeColumns': ['note']}", "{'capture': 'keys'}"})
    void aCopyLeavesOutWhatItsOriginalKeepsOutByOtherMeans(String options) {
        putSchema("{}");
        put("t", options);
        run("insert into @t values (1, 'hunter2'); create table @unrelated (n int, v text)");

        Swap.DROP_AND_RENAME.run(db, schema, () -> {});
        run("update @t set v = 'hunter3', note = 'n'");

        assertThat(history()).contains("update").doesNotContain("hunter");
        assertThat(leftOut("unrelated")).isEmpty();
    }

    @Test
    void aSwapKeepsTheKeyTheKeptSecretsAndWhatANeighbourExcludes() {
        run("""
                alter table @t alter v set not null, add api_key text; create unique index by_v on @t (v);
                create table @neighbour (note text)""");
        putSchema("{}");
        put("neighbour", "{'excludeColumns': ['note']}");
        put("t", "{'key': 'by_v', 'keepColumns': ['api_key']}");

        Swap.RENAME_STEP_BY_STEP.run(db, schema, () -> {});

        assertThat(leftOut("t")).isEmpty();
        assertThat(info("t").get("key")).hasToString("[\"v\"]");
    }

    @Test
    void theHistoryOfSeveralSwapsHasOneRetentionAndIsPurgedAsOne() {
        putSchema("{}");
        for (int id = 1; id <= 3; id++) {
            run("delete from @t");
            Swap.RENAME_STEP_BY_STEP.run(db, schema, () -> {});
            run("insert into @t values (%d, '', 'n%1$d')".formatted(id));
        }
        assertThat(notes("op", "insert")).containsExactly("n1", "n2", "n3");

        put("t", "{'retention': 'forever'}");
        assertThat(retention("t_old")).isEqualTo("forever");

        api.delete(path(t), "purge", true).assertStatus(204);
        assertThat(history()).doesNotContain("\"after\":{");
    }

    @Test
    void theHistoryBeforeASwapKeepsItsHeirsRetentionThroughAStop() {
        putSchema("{}");
        Swap.RENAME_STEP_BY_STEP.run(db, schema, () -> {});
        put("t", "{'retention': 'forever'}");

        api.delete("/v1/schemas/" + schema).assertStatus(204);
        putSchema("{}");

        assertThat(retention("t_old")).isEqualTo("forever");
    }

    @Test
    void aHoldAndRetentionThatATableGetsAfterItsSwapOutlastItsDrop() {
        put("t", "{'hold': true, 'retention': 'P1Y'}");
        run("alter table @t rename to archive; create table @t (like @archive including all)");
        put("archive", "{'hold': true, 'retention': 'forever'}");
        put("t", "{'hold': false}");

        run("drop table @archive");

        assertThat(retention("archive")).isEqualTo("forever");
        api.delete(path(t), "purge", true).assertProblem(409, "on_hold");
        put("archive", "{'hold': false}");
        api.delete(path(t), "purge", true).assertStatus(204);
    }

    @ParameterizedTest
    @CsvSource({"{}, P1D, P60D", "{}, P1Y, P1Y", "{\"retention\": \"forever\"}, P1Y, forever"})
    void aCopysOwnRetentionStaysOnlyIfItIsTheLonger(String ofSchema, String ofCopy, String expected) {
        putSchema(ofSchema);
        run("create table @staging (like @t including all)");
        put("staging", "{'retention': '%s'}".formatted(ofCopy));

        run("drop table @t; alter table @staging rename to t");

        assertThat(retention("t")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @t rename to legacy; create table @t (n int)",
                "alter table @t rename to legacy; create table @t (like @legacy); drop table @t; alter table @legacy rename to t; commit; alter table @t rename to legacy"
            })
    void aTableThatWasReplacedOnceAndLivedOnCanBeSwappedAgain(String before) {
        putSchema("{}");
        run("insert into @t values (1, '', 'first')");
        run(before);
        put("legacy", "{'retention': 'P7Y'}");

        run(
                "create table @legacy_new (like @legacy including all); drop table @legacy; alter table @legacy_new rename to legacy");

        assertThat(retention("legacy")).isEqualTo("P7Y");
        assertThat(api.get("/v1/changes", "table", table("legacy")).items().toString())
                .contains("first");
    }

    @Test
    void aRenamedTableGoesOnByItselfWhenAnotherTakesItsOldName() {
        put("t", "{'excludeColumns': ['v']}");
        run("insert into @t values (1, '', 'as t'); alter table @t rename to archive");
        run("update @archive set note = 'as archive'");
        run("create table @t (like @archive including all); insert into @t values (1, 'hunter2', 'as the new t')");
        run("update @archive set note = 'still as archive'");

        assertThat(notes()).containsExactly("as t", "as the new t");
        assertThat(api.get("/v1/transactions", "table", t).items()).hasSize(3);
        assertThat(history()).contains("still as archive").doesNotContain("hunter2");
    }

    @Test // G5
    void anOwnerWhoMayUseOurSchemaCanCopyTheTriggersAsPgOscDoes() {
        String owner = db.createRole();
        run("grant usage on schema tidemark to %1$s; grant all on schema %2$s to %1$s; alter table @t owner to %1$s"
                .formatted(owner, schema));
        put("t", "{'excludeColumns': ['v']}");

        try (var migrator = db.as(owner)) {
            Swap.PG_OSC.run(migrator, schema, () -> {});
        }
        run("insert into @t values (1, 'hunter2', 'once')");

        assertThat(notes()).containsExactly("once");
        assertThat(leftOut("t")).containsExactly("v table");
    }

    @Test
    void aHoldAndAnErasureReachTheHistoryBeforeASwap() {
        putSchema("{}");
        run("insert into @t values (1, '', 'personal')");
        Swap.RENAME_STEP_BY_STEP.run(db, schema, () -> {});
        String erasure = json("{'table': '%s', 'key': {'id': 1}, 'columns': ['note']}".formatted(t));

        put("t", "{'hold': true}");
        api.delete(path(table("t_old")), "purge", true).assertStatus(409);
        put("t", "{'hold': null}");
        api.post("/v1/erasures", erasure).ok();

        assertThat(history()).contains("insert").doesNotContain("personal");
    }

    @Test
    void netChangesOverASwapAreRefused() {
        putSchema("{}");
        String before = api.readerFromNow("table", t).token();
        Swap.RENAME_AND_CREATE.run(db, schema, () -> {});

        api.get("/v1/net-changes", "table", t, "since", before).assertProblem(410, "history_incomplete");
    }

    @Test // G7
    void aReplacementThatLacksAnExcludedColumnLeavesOutItsNewOnes() {
        put("t", "{'excludeColumns': ['v']}");

        run("alter table @t rename to t_old; create table @t (id int primary key, note text, renamed text)");

        assertThat(leftOut("t")).containsExactly("renamed inherited");
    }

    /** pg_repack fills a copy in its own schema, and then exchanges the two tables' files in the catalog. */
    @Test
    void exchangingTheFilesOfATableChangesNothing() {
        String repack = db.createSchema();
        put("t", "{'excludeColumns': ['v'], 'retention': 'P7Y'}");
        run("insert into @t values (1, 'hunter2', 'first')");
        var reader = api.readerFromNow("table", t);

        run("""
                create table %1$s.copy (like @t including all); insert into %1$s.copy table @t;
                update pg_class c set relfilenode = other.relfilenode
                  from pg_class other, (values ('@t', '%1$s.copy'), ('@t_pkey', '%1$s.copy_pkey')) pair (a, b)
                 where (c.oid, other.oid) in ((a::regclass, b::regclass), (b::regclass, a::regclass))""".formatted(repack));
        run("drop table %s.copy; update @t set v = 'hunter3', note = 'second'".formatted(repack));

        assertThat(reader.pollOps()).containsExactly("update");
        assertThat(notes()).containsExactly("first", "second");
        assertThat(history()).doesNotContain("hunter");
    }

    private List<String> notes(Object... filter) {
        return api.get("/v1/changes?table=" + t, filter).items().stream()
                .map(entry -> entry.at("/after/note"))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }
}
