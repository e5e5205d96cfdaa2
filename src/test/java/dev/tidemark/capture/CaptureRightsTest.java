package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7 in the database: an application's role can neither read nor forge the log, nor borrow our rights. */
@QuarkusTest
class CaptureRightsTest extends CaptureCase {
    private String role;

    @BeforeEach
    void createRole() {
        role = db.createRole();
        run("grant all on schema " + schema + " to " + role + "; grant insert on @t to " + role);
    }

    @Test
    void logsAWriterThatShadowsEverythingWithoutRunningItsCode() {
        var reader = api.track(t).readerFromNow();
        try (var writer = db.as(role)) {
            String trap = " language plpgsql as $$ begin raise 'ran as %', current_user; end $$;";
            writer.execute(sql("create function @trap(oid, oid) returns bool" + trap
                    + "create function @trap(text, text) returns bool" + trap
                    + "create function @starts_with(text, text) returns bool" + trap
                    + "create function @current_setting(text) returns text" + trap
                    + "create function @current_setting(text, bool) returns text" + trap
                    + "create function @clock_timestamp() returns timestamptz" + trap
                    + "create function @concat(@t, @t) returns text" + trap
                    + "create function @pg_current_xact_id() returns xid8" + trap
                    + "create function @nextval(regclass) returns int8" + trap
                    + "create operator @= (leftarg = oid, rightarg = oid, function = @trap);"
                    + "create operator @~>=~ (leftarg = text, rightarg = text, function = @trap);"
                    + "create domain @text as pg_catalog.text check (@trap(value, value))"));
            writer.execute(sql("set search_path = " + schema + ", pg_catalog; insert into @t values (1)"));
            writer.execute(sql("set search_path = ''; insert into @t values (2)"));
        }
        assertThat(reader.poll())
                .extracting(entry -> entry.get("dbUser").asText())
                .containsExactly(role, role);
    }

    @Test
    void recordsTheRoleThatWasSet() {
        var reader = api.track(t).readerFromNow();
        run("begin; set local role " + role + "; insert into @t values (1); commit");
        var entry = reader.poll().get(0);
        assertThat(List.of(entry.get("dbUser").asText(), entry.get("dbRole").asText()))
                .containsExactly("postgres", role);
    }

    @Test
    void runsNoCastOrDomainCheckOfTheTablesOwner() {
        try (var owner = db.as(role)) {
            owner.execute(sql("""
                    create function @mine() returns bool language plpgsql as
                      $$ begin if current_user <> 'ROLE' then raise 'ran as %', current_user; end if; return true; end $$;
                    create type @mood as enum ('ok'); create domain @checked as int not null check (@mine());
                    create table @owned (id @checked primary key, m @mood);
                    create function @to_json(@mood) returns json language sql as 'select to_json(@mine())';
                    create function @to_text(@owned) returns text language sql as 'select @mine()::text';
                    create cast (@mood as json) with function @to_json as implicit;
                    create cast (@owned as text) with function @to_text as implicit""".replace("ROLE", role)));
            var reader = api.track(table("owned")).readerFromNow();
            owner.execute(
                    sql(
                            "insert into @owned values (1, 'ok'); set extra_float_digits = 0; insert into @owned values (2, 'ok')"));

            assertThat(reader.poll())
                    .extracting(entry -> entry.at("/after/m").asText())
                    .containsExactly("ok", "ok");
            assertThat(api.get("/v1/sync", "table", table("owned")).items())
                    .filteredOn(item -> item.has("row"))
                    .extracting(item -> item.at("/row/m").asText())
                    .containsExactly("ok", "ok");
        }
    }

    @Test
    void keepsOutEvenARoleThatMayUseTheSchema() {
        var reader = api.track(t).readerFromNow();
        long id = db.number(sql("select tidemark.attached_id('@t'::regclass)"));
        run("grant usage on schema tidemark to " + role);
        try (var outsider = db.as(role)) {
            for (String statement : List.of(
                    "select * from tidemark.log",
                    "select * from tidemark.intake",
                    "select * from tidemark.changes",
                    "insert into tidemark.intake default values",
                    "begin; lock table tidemark.round_lock",
                    "select tidemark.note(" + id + ", 'TRUNCATE', '{}')")) {
                assertThatThrownBy(() -> outsider.execute(statement)).hasMessageContaining("permission denied");
            }
            outsider.execute(sql("""
                    create table @lookalike (id int primary key, v text);
                    create trigger tidemark_ID_row after insert on @lookalike for each row execute function tidemark.capture_row(ID);
                    create trigger tidemark_ID_truncate after truncate on @lookalike execute function tidemark.capture_truncate(ID);
                    insert into @lookalike values (1, 'forged'); truncate @lookalike;
                    alter table @lookalike add n int; drop table @lookalike""".replace("ID", Long.toString(id))));
        }
        assertThat(reader.poll()).isEmpty();
    }

    @Test
    void keepsAnExcludedColumnOutThroughRenames() {
        run("alter table @t add secret text; insert into @t values (1, 'a', 'hunter1')");
        var reader = api.track(t, Map.of("excludeColumns", List.of(" Secret"))).readerFromNow();
        run("""
                update @t set secret = 'hunter2'; alter table @t rename secret to harmless;
                update @t set harmless = 'hunter3', v = 'b'; alter table @t add secret text;
                update @t set secret = 'hunter4', v = 'c'""");
        String synced = api.get("/v1/sync", "table", t).assertStatus(200).body();
        run("delete from @t");

        var entries = reader.poll();
        assertThat(Mirror.ops(entries)).containsExactly("ddl", "update", "ddl", "update", "delete");
        assertThat(entries + synced).doesNotContain("hunter");
        assertThat(db.strings("select concat(encode(before, 'escape'), encode(after, 'escape')) from tidemark.log"))
                .noneMatch(stored -> stored.contains("hunter"));
        assertThat(api.get(path(t)).ok().at("/options/excludeColumns")).hasToString("[\"harmless\",\"secret\"]");
    }

    @Test
    void keepsASchemasExclusionThroughARenameAndInALaterTablesSpelling() {
        run("create table @renamed (id int primary key, v text)");
        api.put("/v1/schemas/" + schema, Map.of("excludeColumns", List.of("v"))).ok();
        var reader = api.readerFromNow("schema", schema);
        run("alter table @renamed rename v to w; create table @later (id int primary key, \"V\" text)");
        api.put("/v1/schemas/" + schema, Map.of("excludeColumns", List.of("v"), "retention", "P1D"))
                .ok();
        run("insert into @renamed values (1, 'hunter1'); insert into @later values (1, 'hunter2')");

        assertThat(reader.poll("op", "insert"))
                .extracting(entry -> entry.get("after").toString())
                .containsExactly("{\"id\":1}", "{\"id\":1}");
    }

    @Test
    void keepsAnExcludedColumnOutWhenItMovesUnderANewNameIntoAReplacement() {
        run("alter table @t add secret text");
        var reader = api.track(t, Map.of("excludeColumns", List.of("secret"))).readerFromNow();
        run("drop table @t; create table @t (id int primary key, hidden text); insert into @t values (1, 'hunter2')");
        assertThat(reader.poll("op", "insert"))
                .extracting(entry -> entry.get("after").toString())
                .containsExactly("{\"id\":1}");
    }
}
