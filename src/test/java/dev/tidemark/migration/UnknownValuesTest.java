package dev.tidemark.migration;

import static dev.tidemark.migration.Migrated.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G4: past states and net changes give what the log knows, and name the rest. */
@QuarkusTest
class UnknownValuesTest extends MigrationCase {
    private static final String THREE_ROWS = """
            create table @t (id int primary key, v text, n int); insert into @t select id, 'a', 0 from generate_series(1, 3) id""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @t drop v",
                "alter table @t alter v type text using upper(v)",
                "alter table @t drop v, add v text default 'other'",
                "exclude",
                "exclude and include"
            })
    void aLostColumnIsUnknownOnlyInRowsThatHaveNoEntryWithIt(String loss) {
        var t = track(THREE_ROWS);
        t.run("update @t set n = 1 where id = 1");
        var before = t.copy();
        t.run("update @t set n = 1 where id = 2");

        if (loss.startsWith("exclude")) {
            api.track(t.table, "{\"excludeColumns\": [\"v\"]}");
            t.run("update @t set v = 'unlogged'");
            api.track(t.table, loss.endsWith("include") ? "{\"excludeColumns\": []}" : "{\"excludeColumns\": [\"v\"]}");
        } else {
            t.run(loss);
        }
        t.run("update @t set n = 2; delete from @t where id = 3");

        assertThat(t.unknownInPast(before)).containsExactly("3.v");
        assertThat(t.row(3, "token", before.token()).items().get(0).get("row")).isEqualTo(json("{'id':3,'n':0}"));
        assertThat(api.withHeader("Accept", "text/csv")
                        .get("/v1/rows", "table", t.table, "token", before.token())
                        .body())
                .contains("_erased,_unknown\r\n", "\r\n3,,0,,,,,\"[\"\"v\"\"]\"\r\n");
    }

    @Test
    void takesEachColumnFromTheSideThatHasIt() {
        var t = track(THREE_ROWS);
        t.run("update @t set n = 1; alter table @t alter v type text using upper(v)");
        var between = t.copy();

        t.run("alter table @t drop n");

        assertThat(t.unknownInPast(between)).isEmpty();
    }

    @Test
    void netChangesLeaveOutARewrittenColumnAndNameItsGap() {
        var t = track(THREE_ROWS);
        var start = t.copy();

        t.run("""
                update @t set n = 1 where id = 1; alter table @t alter v type text using upper(v);
                update @t set n = 2, v = 'c' where id = 2; delete from @t where id = 3; insert into @t values (4, 'd', 4)""");

        assertThat(t.netChanges(start)).containsExactlyElementsOf(json("""
                [{'op':'update','key':{'id':1},'before':{'id':1,'n':0},'after':{'id':1,'n':1},'changed':['n'],'unknown':['v']},
                 {'op':'update','key':{'id':2},'before':{'id':2,'n':0},'after':{'id':2,'v':'c','n':2},'changed':['v','n'],'unknown':['v']},
                 {'op':'delete','key':{'id':3},'before':{'id':3,'n':0},'after':null,'changed':null,'unknown':['v']},
                 {'op':'insert','key':{'id':4},'before':null,'after':{'id':4,'v':'d','n':4},'changed':null}]"""));
        assertThat(t.get("/v1/net-changes", "since", start.token()).ok().at("/gaps/0/columns"))
                .isEqualTo(json("['v']"));
    }

    @Test
    void netChangesHaveTheColumnsOfTheRangesEnd() {
        var t = track(THREE_ROWS);
        var start = t.copy();

        t.run("""
                update @t set v = 'b' where id = 1; update @t set n = 1 where id = 2;
                alter table @t rename v to w; alter table @t drop n; update @t set w = 'c' where id = 1""");

        assertThat(t.netChanges(start))
                .containsExactly(
                        json(
                                "{'op':'update','key':{'id':1},'before':{'id':1,'w':'a'},'after':{'id':1,'w':'c'},'changed':['w']}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table @t alter id type int using id + 10",
                "alter table @t drop constraint t_pkey, add primary key (id, n)",
                "begin; alter table @t disable trigger user; delete from @t; alter table @t enable trigger user; commit",
                "truncate @t"
            })
    void oneRowNeedsUnbrokenHistoryOnOneSideOnly(String event) {
        var t = track(THREE_ROWS);
        t.commit("insert into @t values (4, 'd', 0); delete from @t where id = 4");
        long version = t.commit("update @t set v = 'b' where id = 1");
        t.commit("update @t set v = 'c' where id = 2");

        t.run(event);
        await().until(() ->
                api.get("/v1/tables/" + t.table).ok().get("status").asText().equals("capturing"));

        assertThat(t.row(1, "version", version).items().get(0).get("row")).isEqualTo(json("{'id':1,'v':'b','n':0}"));
        assertThat(t.row(2, "version", version).items().get(0).get("row")).isEqualTo(json("{'id':2,'v':'a','n':0}"));
        assertThat(t.row(4, "version", version).items()).isEmpty();
        t.row(3, "version", version).assertProblem(410, "history_incomplete");
        t.get("/v1/rows", "version", version).assertProblem(410, "history_incomplete");
    }

    @Test
    void netChangesNameASecretThatAnyUpdateChanged() {
        var t = track(
                "create table @t (id int primary key, password text, n int); insert into @t values (1, 'x', 0), (2, 'x', 0)");
        var start = t.copy();

        t.run("update @t set n = 1; update @t set password = 'y' where id = 1; update @t set n = 0");

        assertThat(t.netChanges(start))
                .containsExactly(
                        json(
                                "{'op':'update','key':{'id':1},'before':{'id':1,'n':0},'after':{'id':1,'n':0},'changed':['password']}"));
    }

    @Test
    void beforeASwapTheNameMeansTheTableThatWasReplaced() {
        var t = track(THREE_ROWS);
        api.put("/v1/schemas/" + t.table.schema(), "{}").ok();
        t.run("create table @copy (like @t including all); insert into @copy select * from @t where id = 1");
        var halfCopied = t.copy();

        t.run("""
                begin; insert into @copy select * from @t where id > 1;
                alter table @t rename to old; alter table @copy rename to t; commit""");

        assertThat(t.unknownInPast(halfCopied)).isEmpty();
        assertThat(t.row(3, "token", halfCopied.token()).items()).hasSize(1);
    }

    @Test
    void aCursorOutlivesAWiderKeyButNotOneThatSortsOtherwise() {
        var t = track("create table @t (id int primary key); insert into @t values (1), (2), (10)");
        var before = t.copy();
        String cursor = t.get("/v1/rows", "token", before.token(), "limit", 2)
                .ok()
                .get("next")
                .asText();

        t.run("alter table @t alter id type bigint");
        assertThat(t.get("/v1/rows", "cursor", cursor).items())
                .map(item -> item.get("row"))
                .containsExactly(json("{'id':10}"));

        t.run("delete from @t where id = 2; alter table @t alter id type text");
        t.get("/v1/rows", "cursor", cursor).assertProblem(410, "history_incomplete");
        assertThat(t.get("/v1/rows", "token", before.token()).items())
                .map(item -> item.get("row"))
                .containsExactlyInAnyOrderElementsOf(before.rows());
    }
}
