package dev.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A document can come before the migrations that it goes with. */
@QuarkusTest
class PlannedTest extends ConfigCase {
    @ParameterizedTest // G9
    @ValueSource(
            strings = {
                "create table @later (id int primary key, \"Card\" text); insert into @later values (1, 'hush')",
                "create table @later as select 1 as id, 'hush' as card",
                "create table @later (id int primary key); alter table @later add card text; insert into @later values (1, 'hush')",
                "create table @draft (id int, card text); alter table @draft rename to later; insert into @later values (1, 'hush')"
            })
    void aTableIsTrackedWithItsExclusionsFromItsFirstRow(String migration) {
        String document = "tables: {@later: {excludeColumns: [card], retention: P9Y}}";
        assertThat(apply(document).at("/waiting/0/path").asText()).isEqualTo(named("/tables/@later"));
        assertThat(changes(apply(document))).isEmpty();

        run(migration);

        assertThat(inserted("later")).hasToString("[{\"id\":1}]");
        assertThat(api.get(path(table("later"))).ok().get("effectiveRetention").asText())
                .isEqualTo("P9Y");
        var again = apply(document);
        assertThat(changes(again)).isEmpty();
        assertThat(again.get("waiting")).isEmpty();
    }

    @Test // G9
    void aTrackedTableThatTakesAPlannedNameTakesItsOptions() {
        apply("schemas: {$: {}}\ntables: {@later: {excludeColumns: [v]}}");

        run("alter table @t rename to later; insert into @later values (1, 'hush')");

        assertThat(inserted("later")).hasToString("[{\"id\":1}]");
    }

    @Test // G9
    void aPlanLiftsNoExclusionThatItsTableBringsAlong() {
        apply("tables: {@t: {excludeColumns: [v]}, @later: {excludeColumns: [card]}}");

        run(
                "alter table @t rename to later; alter table @later add card text; insert into @later values (1, 'hush', 'hush')");

        assertThat(inserted("later")).hasToString("[{\"id\":1}]");
    }

    @Test
    void aTableThatIsTrackedAgainAfterFalseIsFollowedThroughASwap() {
        api.track(t);
        apply("tables: {@t: false}");
        api.track(t);

        run(
                "alter table @t rename to t_old; create table @t (like @t_old including all); insert into @t values (1, 'a')");

        assertThat(inserted("t")).hasToString("[{\"id\":1,\"v\":\"a\"}]");
    }

    @ParameterizedTest // G9
    @ValueSource(booleans = {true, false})
    void aTableThatWasDroppedComesBackWithTheDocumentsOptions(boolean stoppedFirst) {
        api.track(t);
        if (stoppedFirst) {
            api.delete(path(t)).assertStatus(204);
        }
        run("drop table @t");
        apply("tables: {@t: {excludeColumns: [v]}}");

        run("create table @t (id int primary key, v text); insert into @t values (1, 'hush')");

        assertThat(inserted("t")).hasToString("[{\"id\":1}]");
    }

    @Test // G9
    void aSchemaAndAColumnCanComeLater() {
        var report = apply("schemas: {$_next: {excludeColumns: [card]}}\ntables: {@t: {excludeColumns: [card]}}");
        assertThat(report.get("waiting").findValuesAsText("reason"))
                .containsExactly(named("There is no schema $_next."), "There is no column \"card\".");
        assertThat(setUp().at(named("/tables/@t/excludeColumns"))).hasToString("[\"card\"]");

        db.execute(named("""
                alter table @t add card text; insert into @t values (1, 'a', 'hush');
                create schema $_next; create table $_next.u (id int primary key, card text); insert into $_next.u values (1, 'hush')"""));

        assertThat(inserted("t")).hasToString("[{\"id\":1,\"v\":\"a\"}]");
        assertThat(api.get("/v1/changes", "schema", schema + "_next", "op", "insert")
                        .items())
                .extracting(entry -> entry.get("after").toString())
                .containsExactly("{\"id\":1}");
    }

    @Test
    void aCollectionIsSavedOnceAllThatItNamesExists() {
        String document = """
                tables: {@later: {}}
                collections: {$: {tables: [{table: @later, where: {owner: {claim: sub}}, columns: [owner]}]}}""";
        assertThat(apply(document).get("waiting").findValuesAsText("path")).contains(named("/collections/$"));
        assertThat(changes(apply(document))).isEmpty();
        assertThat(setUp().get("collections")).hasSize(1);
        run("create table @later (id int primary key)");
        assertThat(apply(document).at("/waiting/0/reason").asText()).contains("has no column \"owner\"");

        run("alter table @later add owner text; insert into @later values (1, 'ann'), (2, 'bob')");

        await().until(() -> api.get("/v1/collections/" + schema).status() == 200);
        assertThat(syncedBy("ann")).hasToString("[{\"id\":1,\"owner\":\"ann\"}]");
        assertThat(changes(apply(document))).isEmpty();
    }

    @Test // G9
    void aPlanThatCommittedJustAfterItsTableStillReachesIt() {
        api.track(t);
        db.execute("insert into tidemark.planned_table values (?, 't', '{\"excludeColumns\": [\"v\"]}')", schema);
        api.track(t);

        await().until(() -> !api.get(path(t)).ok().get("leftOut").isEmpty());
    }
}
