package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class TrackingTest extends CaptureCase {
    @Test
    void describesATableBeforeAndAfterItIsTracked() {
        assertThat(names(api.get("/v1/tables", "tracked", false).items())).contains(t.toString());
        api.get(path(t)).assertProblem(404, "table_not_tracked");

        var tracked = api.put(path(t), Map.of("retention", " p7d")).ok();
        assertThat(tracked.get("key")).hasToString("[\"id\"]");
        assertThat(tracked.get("effectiveRetention").asText()).isEqualTo("P7D");
        assertThat(names(api.get("/v1/tables").items())).contains(t.toString());
        assertThat(names(api.get("/v1/tables", "tracked", false).items())).doesNotContain(t.toString());

        db.insert(t, 1);
        assertThat(Mirror.ops(api.get(
                                "/v1/changes",
                                "table",
                                t,
                                "since",
                                tracked.get("minToken").asText())
                        .items()))
                .containsExactly("tracking_started", "insert");
        assertThat(api.get(path(t)).ok().at("/size/entries").asInt()).isPositive();
    }

    @Test
    void keysCaptureKeepsNoValues() {
        var reader = api.track(t, Map.of("capture", "KEYS")).readerFromNow();
        run("insert into @t values (1, 'hunter2'); update @t set v = 'hunter3'; delete from @t");
        var entries = reader.poll();
        assertThat(entries).hasSize(3).allMatch(entry -> entry.at("/key/id").asInt() == 1);
        assertThat(entries.get(1).get("changed")).hasToString("[\"v\"]");
        assertThat(entries.toString()).doesNotContain("hunter");
    }

    @Test
    void includedColumnsLeaveLaterOnesOut() {
        run("alter table @t add n int");
        var reader = api.track(t, Map.of("includeColumns", List.of("n"))).readerFromNow();
        run("alter table @t add later int; insert into @t values (1, 'a', 2, 3)");
        assertThat(reader.poll("op", "insert").get(0).get("after")).hasToString("{\"id\":1,\"n\":2}");
    }

    @Test
    void usesAnotherUniqueIndexAsTheKey() {
        run("alter table @t alter v set not null; create unique index by_v on @t (v) include (id)");
        var reader = api.track(t, Map.of("key", "by_v")).readerFromNow();
        run("alter index @by_v rename to renamed; insert into @t values (1, 'a')");
        assertThat(reader.poll().get(1).get("key")).hasToString("{\"v\":\"a\"}");
    }

    @Test // G4
    void resetsOnlyWhenNewOptionsChangeWhatIsCaptured() {
        var reader = api.track(t).readerFromNow();
        api.track(t, Map.of("retention", "forever"));
        assertThat(reader.poll()).isEmpty();
        api.track(t, Map.of("excludeColumns", List.of("v")));
        assertThat(Mirror.ops(reader.poll())).containsExactly("options_changed");
    }

    @Test // G4
    void marksTheGapWhenTrackingStopsAndResumes() {
        var reader = api.track(t).readerFromNow();
        db.insert(t, 1);
        api.delete(path(t)).assertStatus(204);
        assertThat(db.number(sql("select count(*) from pg_trigger where tgrelid = '@t'::regclass")))
                .isZero();
        db.insert(t, 2);
        assertThat(Mirror.ops(reader.poll())).containsExactly("insert", "tracking_stopped");
        api.track(t);
        db.insert(t, 3);
        assertThat(Mirror.ops(reader.poll())).containsExactly("tracking_resumed", "insert");
    }

    @Test
    void purgesOnRequest() {
        var token = api.track(t).readerFromNow().token();
        db.insert(t, 1);
        api.delete(path(t), "purge", true).assertStatus(204);
        api.get("/v1/changes", "table", t, "since", token).assertProblem(410, "token_expired");
        assertThat(api.get("/v1/changes", "table", t).items()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    create view @x as select 1                                         | is a view
                    create materialized view @x as select 1                            | is a view
                    create unlogged table @x ()                                        | is unlogged
                    create sequence @x                                                 | is not a table
                    create table @x (); create table @heir () inherits (@x)            | inherit from
                    create table @p (id int) partition by list (id); create table @x partition of @p default | is a partition
                    create foreign data wrapper NAME; create server NAME foreign data wrapper NAME; create foreign table @x () server NAME | foreign table
                    """)
    void refusesWhatItCannotTrackWithTheReason(String creation, String reason) {
        run(creation.replace("NAME", schema));
        assertThat(api.put(path(table("x")), Map.of())
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    {"excludeColumns": ["typo"]}                     | no column named "typo"
                    {"excludeColumns": ["id"]}                       | part of the key
                    {"excludeColumns": [null]}                       | null
                    {"excludeColumns": [], "includeColumns": []}     | only one
                    {"key": "missing"}                               | unique index
                    {"retention": "60 days"}                         | ISO 8601
                    {"retention": "-P1D"}                            | ISO 8601
                    {"capture": "all"}                               | capture
                    {"exclude": ["v"]}                               | exclude
                    """)
    void refusesBadOptionsAndTracksNothing(String options, String cause) {
        assertThat(api.put(path(t), TestJson.parse(options))
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains(cause);
        api.get(path(t)).assertProblem(404, "table_not_tracked");
    }

    @Test
    void treatsANameAsAName() {
        api.put("/v1/tables/" + TestApi.encode(t + "; drop table x"), Map.of()).assertProblem(400, "invalid_request");
        api.put("/v1/tables/" + TestApi.encode("\"x'; drop table x; --\""), Map.of())
                .assertProblem(404, "not_found");
        api.put("/v1/tables/tidemark.log", Map.of()).assertProblem(400, "invalid_request");
        api.put("/v1/schemas/missing", Map.of()).assertProblem(404, "not_found");
    }

    @Test // G5
    void givesWayToALongTransaction() {
        try (var busy = db.begin()) {
            busy.insert(t, 1);
            assertThat(api.put(path(t), Map.of())
                            .assertProblem(503, "unavailable")
                            .header("Retry-After"))
                    .isNotBlank();
        }
        api.track(t);
        try (var busy = db.begin()) {
            busy.insert(t, 1);
            api.delete(path(t)).assertProblem(503, "unavailable");
            api.track(t, Map.of("retention", "P1D"));
        }
        assertThat(api.get(path(t)).ok().get("status").asText()).isEqualTo("capturing");
    }

    @Test
    void aSchemaKeepsATablesOwnChoicesAndSaysWhatItSkipped() {
        run("create table @own (id int primary key, v text); create table @opted (); create unlogged table @cache ()");
        api.track(table("own"), Map.of("excludeColumns", List.of("v")));
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        api.delete(path(table("opted"))).assertStatus(204);

        var again = api.put("/v1/schemas/" + schema, Map.of()).ok();
        assertThat(again.get("tables")).extracting(JsonNode::asText).containsExactly(schema + ".own", schema + ".t");
        assertThat(names(again.get("skipped"))).containsExactly(schema + ".cache", schema + ".opted");
        assertThat(api.get(path(table("own"))).ok().at("/columns/1/captured").asBoolean())
                .isFalse();

        api.delete("/v1/schemas/" + schema).assertStatus(204);
        run("create table @later ()");
        assertThat(names(api.get("/v1/tables").items())).noneMatch(name -> name.startsWith(schema));
    }

    @Test
    void refusesAColumnNameThatCannotBeStored() {
        api.put("/v1/schemas/" + db.createSchema(), Map.of("excludeColumns", List.of("a\0")))
                .assertProblem(400, "invalid_request");
    }

    @Test // G7
    void showsAnAuditorOnlyItsTables() {
        run("create table @other ()");
        api.track(t);
        api.track(table("other"));
        var auditor = api.withNewKey(Map.of("role", "auditor", "tables", List.of(t.toString())));
        assertThat(names(auditor.get("/v1/tables").items())).containsExactly(t.toString());
        auditor.get(path(table("other"))).assertProblem(403, "forbidden");
        auditor.get("/v1/tables", "tracked", false).assertProblem(403, "forbidden");
        auditor.put(path(t), Map.of()).assertProblem(403, "forbidden");
    }

    private static List<String> names(Iterable<JsonNode> tables) {
        var names = new ArrayList<String>();
        tables.forEach(table -> names.add(table.get("table").asText()));
        return names;
    }
}
