package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G5 and G6 at the trigger: any value can be written, and comes out in one form. */
@QuarkusTest
class CapturedValuesTest extends CaptureCase {
    @Test
    void keepsEveryDigit() {
        run("create table @big (id int8 primary key, n numeric, j jsonb)");
        var reader = api.track(table("big")).readerFromNow();
        run("""
                insert into @big select id, 123456789012345678901234567890, '{"n": 123456789012345678901234567890.10}'
                  from unnest('{9007199254740992,9007199254740993}'::int8[]) id""");
        assertThat(reader.poll().get(1).get("after")).isEqualTo(TestJson.parse("""
                {"id": "9007199254740993", "n": "123456789012345678901234567890", "j": {"n": 123456789012345678901234567890.10}}"""));
        assertThat(api.get("/v1/net-changes", "table", table("big")).items()).hasSize(2);
    }

    @Test
    void takesValuesThatHaveNoJsonOrNoEquality() {
        run("alter table @t add f float8, add d date, add j json, add p point");
        var reader = api.track(t).readerFromNow();
        run("insert into @t values (1, '', 'NaN', '0044-03-15 BC', '\"\\u0000\"', '(1,2)')");
        run("update @t set f = '-Infinity', p = '(1,3)'");

        var update = reader.poll().get(1);
        assertThat(update.get("changed")).hasToString("[\"f\",\"p\"]");
        assertThat(update.get("before")).isEqualTo(TestJson.parse("""
                {"id": 1, "v": "", "f": "NaN", "d": "-000043-03-15", "j": "\\u0000", "p": "(1,2)"}"""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timezone = 'Asia/Kathmandu'",
                "datestyle = 'German'",
                "datestyle = 'SQL, DMY'; set local timezone = 'America/New_York'",
                "intervalstyle = 'sql_standard'",
                "bytea_output = 'escape'",
                "extra_float_digits = 0",
                "search_path = ''"
            })
    void givesOneFormWhateverTheWritersSettings(String setting) {
        run("create table @timed (at timestamptz primary key, i interval, b bytea, f float8, r tstzrange)");
        run("create table @naming (id int primary key, r regclass)");
        api.track(table("timed"));
        api.track(table("naming"));
        var reader = api.readerFromNow("schema", schema);
        String write = """
                insert into @timed values ('2024-02-03 04:05:06.7Z', 'P-1Y2DT3H', '\\x00ff5c', 0.1::float8 + 0.2,
                  '[2024-02-03 04:05Z,)'); insert into @naming values (1, '@t'); truncate @timed, @naming;""";
        run("begin; set local search_path = " + schema + "; " + write + " commit");
        // Inside a function, because the driver hangs up on a session whose DateStyle changes.
        run(
                "do $$ declare name text := split_part('%s', ' ', 1); was text; begin set local %s; was := current_setting(name); %s assert current_setting(name) = was; reset datestyle; end $$"
                        .formatted(setting.replace("'", "''"), setting, write));

        var inserts = reader.poll("op", "insert");
        assertThat(inserts).hasSize(4);
        assertThat(inserts.get(0).get("key")).hasToString("{\"at\":\"2024-02-03T04:05:06.7Z\"}");
        assertThat(inserts.get(2).get("after")).isEqualTo(inserts.get(0).get("after"));
        assertThat(inserts.get(3).get("after")).isEqualTo(inserts.get(1).get("after"));
    }

    @Test
    void tellsJsonNullFromSqlNull() {
        run("alter table @t add j jsonb; insert into @t values (1)");
        var reader = api.track(t).readerFromNow();
        run("update @t set j = 'null'");
        assertThat(reader.poll().get(0).get("changed")).hasToString("[\"j\"]");
    }

    @Test
    void worksWithAnyNameAndKindOfColumn() {
        run("""
                create table @"Größe.a ""b"" %s?" ("user" text, "select" int generated always as identity, "new" int,
                  "a'b\\" int generated always as ("new" * 2) stored, fields text, primary key ("select", "user"))""");
        var mirror = mirror(table("Größe.a \"b\" %s?"));
        run("insert into @\"Größe.a \"\"b\"\" %s?\" (\"user\", \"new\") values ('(\"ü\",)', 2)");
        assertThat(mirror.check().get(0).get("key"))
                .isEqualTo(TestJson.parse("{\"select\":1,\"user\":\"(\\\"ü\\\",)\"}"));
    }

    @Test
    void auditsATableWithNoKeyOrNoColumns() {
        run("create table @bare (); create table @late (id int primary key deferrable)");
        var bare = mirror(table("bare"));
        var late = mirror(table("late"));
        run("insert into @bare default values; insert into @late values (1), (2); update @late set id = id + 1");
        assertThat(bare.checkOps()).containsExactly("insert");
        assertThat(late.check()).hasSize(4).noneMatch(entry -> entry.hasNonNull("key"));
    }

    @Test
    void namesTheWriterForOneTransactionOnly() {
        var reader = api.track(t).readerFromNow();
        run("""
                begin; set local tidemark.actor = 'ann'; set local tidemark.context = '{"why": 1}'; insert into @t values (1);
                set local tidemark.context = '{broken'; insert into @t values (2); commit; insert into @t values (3)""");

        var entries = reader.poll();
        assertThat(entries).extracting(entry -> entry.path("actor").textValue()).containsExactly("ann", "ann", null);
        assertThat(entries.get(0).get("context")).hasToString("{\"why\":1}");
        assertThat(entries.get(1).get("context").asText()).isEqualTo("{broken");
        assertThat(entries.get(2).hasNonNull("context")).isFalse();
    }
}
