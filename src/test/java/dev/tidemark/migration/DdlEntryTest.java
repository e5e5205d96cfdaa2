package dev.tidemark.migration;

import static dev.tidemark.migration.Migrated.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a ddl entry says of existing rows, and which columns a reset names. */
@QuarkusTest
class DdlEntryTest extends MigrationCase {
    @Test
    void hasTheValuesThatExistingRowsGotWhateverTheSessionsSettings() {
        var t = track(TWO_ROWS);

        t.run("""
                begin; set local datestyle = 'German'; set local timezone = 'Asia/Tokyo'; set local extra_float_digits = -3;
                set local bytea_output = 'escape'; set local intervalstyle = 'sql_standard';
                alter table @t add at timestamptz default now(), add big bigint default 5, add f float default pi(),
                  add b bytea default '\\x00ff', add i interval default '-1 day 2 hours', add e text default '',
                  add doc json default '{"a": "\\u0000"}', add grid int[] default '{{1},{2}}', add nothing int;
                commit""");

        var row = t.copy().rows().get(0);
        var entries = t.entries();
        assertThat(entries).hasSize(1);
        assertThat(entries.get(0).at("/diff/added")).hasSize(9).allSatisfy(column -> {
            var live = row.get(column.get("name").asText());
            assertThat(column.get("value")).isEqualTo(live.isNull() ? null : live);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alter v type text using upper(v), alter n type bigint            | v
            alter n type bigint using n::bigint + 1                          | n
            alter n type bigint using id::bigint                             | n
            alter n type int using n::bool::int                              | n
            alter v type varchar(1) using v::varchar(1)                      | v
            alter v type text using v::varchar(1)::text                      | v
            alter price type numeric(8, 1)                                   | price
            alter price type int                                             | price
            alter v type uuid using v::uuid                                  | v
            alter at type timestamptz using at at time zone 'Asia/Tokyo'     | at
            add r uuid default gen_random_uuid(), add c int default 1, add z int | r
            add s serial, alter n type bigint                                | s
            add r float default random(), alter r set default null           | r
            """)
    void aResetNamesOnlyTheColumnsThatWereRewritten(String clauses, String column) {
        var t = track("""
                create table @t (id int primary key, v text, n int, price numeric(8, 2), at timestamp);
                insert into @t values (1, md5('a'), 5, 1.25, '2027-01-02'); alter table @t add filled int default 1;
                alter table @t alter filled drop default""");

        t.run("alter table @t " + clauses);

        assertThat(t.ops()).containsExactly("ddl", "values_rewritten " + column);
    }

    @Test
    void aRenamedLabelResetsOnlyAColumnThatHoldsItInsideAnotherType() {
        var t = track("""
                create type @mood as enum ('sad', 'ok'); create type @size as enum ('s'); create type @day as (m @mood);
                create table @t (id int primary key, m @mood, ms @mood[], s @size, d @day);
                insert into @t values (1, 'sad', '{sad,ok,NULL}', 's', row('sad'))""");
        var before = t.copy();

        t.run("alter type @mood rename value 'sad' to 'a \"$1'");

        var entries = t.entries();
        assertThat(entries.get(0).at("/diff/relabelled"))
                .extracting(label -> label.get("name").asText())
                .containsExactly("m", "ms");
        assertThat(entries.get(1).get("columns")).isEqualTo(json("['d']"));
        assertThat(t.unknownInPast(before)).containsExactly("1.d");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            date    | timestamp(3) using v::timestamp(3) | ('2024-02-29'), ('infinity'), ('0044-03-15 BC')
            real    | double precision                   | (0.1), ('NaN'), ('-0'), (3e38), (1234567), (1e-40)
            integer | double precision                   | (2147483647), (-1)
            boolean | integer using v::integer           | (true), (false)
            boolean | text                               | (true), (false)
            """)
    void aCastBetweenFamiliesIsFollowedBothWays(String from, String to, String values) {
        var t = track("create table @t (id serial primary key, v %s, n int); insert into @t (v) values %s, (null)"
                .formatted(from, values));
        var before = t.copy();
        t.run("update @t set n = 1");

        t.run("alter table @t alter v type " + to);

        assertThat(t.resets()).isEmpty();
        assertThat(t.netChanges(before))
                .map(item -> item.get("after"))
                .containsExactlyInAnyOrderElementsOf(t.copy().rows());
        var cast = t.copy();
        t.run("update @t set n = 2");
        assertThat(t.unknownInPast(before)).isEmpty();
        assertThat(t.unknownInPast(cast)).isEmpty();
    }

    @Test
    void aKeyWhoseValuesAreSpelledAnewResetsTheTable() {
        var t = track(TWO_ROWS);

        t.run("alter table @t alter id type bigint");
        assertThat(t.entries())
                .singleElement()
                .extracting(entry -> entry.at("/diff/retyped"))
                .isEqualTo(json("[{'name':'id','from':'integer','to':'bigint','lossless':true}]"));

        t.run("alter table @t alter id type numeric(8, 2)");
        assertThat(t.ops()).containsExactly("ddl", "values_rewritten");
    }

    @Test // G7
    void noDefaultOrUsingLeaksAnExcludedValue() {
        var t = track(TWO_ROWS, "{'includeColumns': ['v', 'id']}");

        t.run("""
                alter table @t add "Card" varchar(30) not null default 'hunter2' /* hunter2 */, add pin int default 987654321;
                alter table @t alter "Card" set default E'\\'hunter2'; alter table @t alter "Card" type text using $x$hunter2$x$;
                alter table @t add other text default 'hunter2', alter v type text using v || ''""");

        var entries = t.entries();
        assertThat(entries.get(0).get("statement").asText())
                .isEqualTo(
                        t.sql("alter table @t add \"Card\" varchar(30) not null default ? ?, add pin int default ?"));
        assertThat(entries)
                .filteredOn(entry -> entry.has("reason"))
                .singleElement()
                .extracting(entry -> entry.get("columns"))
                .isEqualTo(json("['v']"));
        var kept = db.strings(
                "select body::text from tidemark.shape union all select memory::text from tidemark.table_state");
        assertThat(entries.toString()
                        + kept.stream()
                                .filter(json -> json.contains(t.table.schema()))
                                .toList())
                .doesNotContain("hunter2", "987654321");
    }

    @Test // G7
    void noDomainEnumOrPartitionBoundLeaksAnExcludedValue() {
        var t = track("""
                create domain @t_code as text; create type @t_mood as enum ('calm');
                create table @t (id int, code @t_code, mood @t_mood) partition by list (code)""", "{'excludeColumns': ['code', 'mood']}");

        t.run("""
                alter domain @t_code set default 'hunter2'; alter domain @t_code add check (value <> 'hunter3');
                alter type @t_mood add value 'hunter4'; create table @t_a partition of @t for values in ('hunter5');
                create table @t_b (like @t); alter table @t attach partition @t_b for /**/ values in ('hunter6')""");

        assertThat(t.entries()).hasSizeGreaterThanOrEqualTo(5).asString().doesNotContain("hunter");
    }

    @Test // G7
    void noDefaultLeaksASecret() {
        var t = track(TWO_ROWS);

        t.run("alter table @t add api_key text not null default 'hunter2'; update @t set v = 'c'");

        assertThat(t.entries().toString()
                        + t.get("/v1/sync", "features", "alter").body())
                .contains("api_key")
                .doesNotContain("hunter2");
    }

    @Test // G7
    void noDefaultInABlockLeaksASecret() {
        var t = track(TWO_ROWS);

        t.run("do $$ begin alter table @t add api_key text not null default 'hunter2'; end $$");

        assertThat(t.entries().toString()).contains("api_key").doesNotContain("hunter2");
    }

    @Test // G7
    void aKeysTableRecordsNoDefault() {
        var t = track(TWO_ROWS, "{'capture': 'keys'}");

        t.run("alter table @t add n int default 7");

        var entries = t.entries();
        assertThat(entries.get(0).at("/diff/added")).isEqualTo(json("[{'name':'n','type':'integer'}]"));
        assertThat(entries.get(1).get("columns")).isEqualTo(json("['n']"));
    }
}
