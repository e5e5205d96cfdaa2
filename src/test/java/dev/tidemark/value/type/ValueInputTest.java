package dev.tidemark.value.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import dev.tidemark.value.Json;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueInputTest {
    @AutoClose
    private static final ValueSession db = new ValueSession();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int8        | 9007199254740993                      | "9007199254740993"
            int8        | " +005 "                              | "5"
            int4        | "5"                                   | 5
            int4        | 1.0e3                                 | 1000
            oid         | 7                                     | "7"
            numeric     | 1.50                                  | "1.50"
            numeric     | "-0.0"                                | "0.0"
            float8      | 1.0                                   | 1
            float8      | "-inf"                                | "-Infinity"
            money       | 12.5                                  | "12.50"
            text        | "\\u0041\\/"                          | "A/"
            uuid        | "{A0EEBC999C0B4EF8BB6D6BB9BD380A11}"  | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
            bytea       | "3q2-7w"                              | "3q2+7w=="
            date        | "2027-1-2"                            | "2027-01-02"
            date        | "-0043-03-15"                         | "-000043-03-15"
            time        | "9:30"                                | "09:30:00"
            timetz      | "09:30Z"                              | "09:30:00+00:00"
            timestamp   | "2027-01-02 24:00"                    | "2027-01-03T00:00:00"
            timestamptz | "2027-01-02T00:30:00.000+0530"        | "2027-01-01T19:00:00Z"
            timestamptz | "2027-01-02T09:30:00 02:00"           | "2027-01-02T07:30:00Z"
            timestamptz | "2027-01-02 09:30:00 -02"             | "2027-01-02T11:30:00Z"
            timestamptz | "2027-01-02t09:30:59.9999999z"        | "2027-01-02T09:31:00Z"
            timestamptz | "2027-01-02"                          | "2027-01-02T00:00:00Z"
            interval    | "-P1W"                                | "P-7D"
            interval    | "PT1.5H"                              | "PT1H30M"
            interval    | "14 months 90 minutes"                | "P1Y2MT1H30M"
            int8[]      | [ 1, "2", null ]                      | ["1","2",null]
            note        | { "tags": [] }                        | {"body":null,"tags":[]}
            tstzrange   | "[2027-01-02T09:30+02:00,)"           | "[\\"2027-01-02 07:30:00+00\\",)"
            jsonb       | null                                  | null
            """)
    void takesOtherSpellingsOfAValue(String type, String given, String canonical) {
        assertThat(db.type(type).canonicalJson(given)).isEqualTo(canonical);
        for (var settings : ValueSession.WRITERS) {
            db.use(settings);
            assertThat(db.json(type, db.type(type).toSqlText(given))).isEqualTo(canonical);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bool        | "yes"                        | true or false
            int4        | 1.5                          | a whole number
            int4        | 2147483648                   | to 2147483647
            int8        | 1e999999                     | a whole number
            int8        | "٣"                          | a whole number
            numeric     | 1e999999999999               | a decimal number
            float4      | 1e39                         | within the type
            float8      | 1e-400                       | within the type
            money       | "1.234"                      | at most 2 decimals
            money       | "$1"                         | no currency sign
            text        | 5                            | a string
            text        | "a\\u0000"                   | U+0000
            text        | "\\ud800"                    | surrogate
            text        | unquoted                     | not valid JSON
            uuid        | "a0eebc99"                   | a UUID
            bytea       | "\\\\x00"                    | base64
            date        | "01/02/2027"                 | a date such as
            date        | "2027-02-29"                 | a date such as
            date        | "today"                      | a date such as
            timestamp   | "2027-01-02T09:30:00Z"       | no offset
            timestamptz | "2027-01-02T09:30:00"        | with an offset
            timetz      | "09:30"                      | with an offset
            interval    | "P"                          | ISO 8601
            interval    | "5"                          | ISO 8601
            interval    | "P999999999999D"             | ISO 8601
            int4[]      | "{1}"                        | an array
            int4[]      | [[1],[2,3]]                  | one length
            int4[]      | [[1],2]                      | one length
            int4[]      | [1,[2]]                      | a whole number
            int4[]      | [[[[[[[1]]]]]]]              | at most 6 dimensions
            note        | {"bdy":"x"}                  | no field "bdy"
            note        | {"body":"x","body":"y"}      | twice
            tstzrange   | "[2027-01-02 09:30,)"        | an offset
            daterange   | "[01/02/2027,)"              | ISO 8601
            """)
    void namesTheExpectedForm(String type, String given, String advice) {
        assertThatThrownBy(() -> db.type(type).toSqlText(given))
                .isInstanceOf(ApiException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void readsMoneyFromAnyLocaleAtTheDatabasesScale() {
        assertThat(new String[] {"-$1,234.56", "-1.234,56 €", "￥-123,456", "($1,234.56)", "123.456 د.ك.-"})
                .extracting(text -> Json.encode(Json.type("money"), text))
                .containsOnly("\"-1234.56\"");

        var dinars = ValueType.of(Json.parse("{\"kind\": \"money\", \"scale\": 3, \"point\": \",\"}"));
        assertThat(Json.encode(dinars, "$1,234.56")).isEqualTo("\"123.456\"");
        assertThat(dinars.toSqlText("1.5")).isEqualTo("1,500");
    }
}
