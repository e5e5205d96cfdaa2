package dev.tidemark.value.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.value.Json;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DescribeTypeTest {
    @AutoClose
    private static final ValueSession db = new ValueSession();

    @Test
    void describesTypesOfOneFormAlike() {
        assertThat(db.describe("text")).isEqualTo(db.describe("varchar")).isEqualTo(db.describe("mood"));
        assertThat(db.describe("small_positive")).isEqualTo(db.describe("int8")).isNotEqualTo(db.describe("int4"));
        assertThat(db.describe("stamps")).isEqualTo(db.describe("timestamptz[]"));
    }

    @Test
    void describesAnUnknownTypeAsText() {
        assertThat(db.query("select tidemark.describe_type(0)")).isEqualTo(db.describe("text"));
        assertThat(db.query("select tidemark.describe_type(null)")).isEqualTo(db.describe("text"));
    }

    @Test
    void doesNotMistakeAUsersTypeForTheBuiltInOfThatName() {
        db.execute("create schema lookalike; create type lookalike.bool as enum ('t')");
        assertThat(db.describe("lookalike.bool")).isEqualTo(db.describe("text"));
    }

    @Test
    void describesEveryTypeOfTheCatalog() {
        var descriptors = Json.parse(db.query("select jsonb_agg(tidemark.describe_type(oid)) from pg_type"));
        assertThat(descriptors).hasSizeGreaterThan(500).allSatisfy(ValueType::of);
    }

    @Test
    void stopsAtAbsurdNesting() {
        db.execute("begin");
        db.execute("""
                create type level0 as (n int);
                do $$ begin
                  for i in 1..400 loop execute format('create type level%s as (inside level%s)', i, i - 1); end loop;
                end $$""");
        assertThat(db.json("level400", "(\"()\")")).isEqualTo("{\"inside\":{\"inside\":null}}");
        db.execute("rollback");
    }

    @Test
    void knowsWhichTypesPrintByTheSearchPath() {
        db.execute("create type reference as (n int, tables regclass[])");
        assertThat(db.type("reference[]").dependsOnSearchPath()).isTrue();
        assertThat(db.type("event[]").dependsOnSearchPath()).isFalse();
    }

    @Test
    void keepsTheTextOfACompositeWhoseFieldsChanged() {
        assertThat(Json.encode(db.type("note"), "(a,{b},c)")).isEqualTo("\"(a,{b},c)\"");
    }
}
