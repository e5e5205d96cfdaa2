package dev.tidemark.value.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.Fuzz;
import dev.tidemark.value.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** G6 on random values, with PostgreSQL or the JDK as the judge of the right form. */
class RandomValuesTest {
    private static final int ROUNDS = 200;
    private static final List<String> AWKWARD = List.of(
            "\"", "\\", ",", "(", ")", "{", "}", "[", " ", "\n", "\t", "\013", "\001", "NULL", "é", "😀", "plain text");

    @AutoClose
    private static final ValueSession db = new ValueSession();

    @Test
    void timestampsKeepTheirInstant() {
        Fuzz.run(ROUNDS, random -> {
            long bound = Fuzz.pick(random, List.of(4_000_000_000L, 200_000_000_000L, 9_000_000_000_000L));
            var instant = Instant.ofEpochSecond(
                    random.nextLong(Math.max(-bound, -200_000_000_000L), bound), random.nextInt(1_000_000) * 1000L);
            db.use(ValueSession.DEFAULTS);
            String input = db.query(
                    "select (to_timestamp(0) + ?::int * interval '1 day' + ?::time::interval)::text",
                    String.valueOf(Math.floorDiv(instant.getEpochSecond(), 86_400)),
                    LocalTime.ofInstant(instant, ZoneOffset.UTC).toString());
            String json = db.json("timestamptz", input);
            assertThat(Instant.parse(Json.parse(json).asText())).isEqualTo(instant);
            assertForm(random, "timestamptz", input, json);
            assertRangeKeepsItsDefaultText(random, "tstzmultirange", "{[\"" + input + "\",)}");
        });
    }

    @Test
    void intervalsMatchTheIsoStyle() {
        Fuzz.run(ROUNDS, random -> {
            String input = "P%dM%dDT%dH%sS"
                    .formatted(
                            count(random),
                            count(random),
                            count(random) / 2,
                            BigDecimal.valueOf(count(random), random.nextBoolean() ? 6 : 3)
                                    .toPlainString());
            db.use(ValueSession.ISO);
            assertForm(random, "interval", input, Json.quote(db.print("interval", input)));
            assertRangeKeepsItsDefaultText(random, "spanrange", "[" + input + ",)");
        });
    }

    private static int count(Random random) {
        int bound = Fuzz.pick(random, List.of(0, 0, 1, 30, 2_000_000_000));
        return random.nextInt(-bound, bound + 1);
    }

    @Test
    void floatKeysAreSpelledAsPostgresqlPrintsThem() {
        Fuzz.run(ROUNDS, random -> {
            String decimal = random.nextInt(1000) + "e" + random.nextInt(-30, 30);
            assertCanonical("float8", decimal);
            assertCanonical("float4", decimal);
            assertCanonical("float8", String.valueOf(Double.longBitsToDouble(random.nextLong())));
            assertCanonical("float4", String.valueOf(Float.intBitsToFloat(random.nextInt())));
            assertCanonical("float8", String.valueOf(Math.scalb(1.0, random.nextInt(-1074, 1024))));
            assertCanonical("float4", String.valueOf(Math.scalb(1.0f, random.nextInt(-149, 128))));
            assertCanonical("numeric", decimal);
        });
    }

    private static void assertCanonical(String type, String number) {
        assertThat(db.type(type).canonicalJson(Json.quote(number)))
                .as("%s %s", type, number)
                .isEqualTo(db.json(type, number));
    }

    @Test
    void bytesBecomeBase64() {
        Fuzz.run(ROUNDS, random -> {
            byte[] value = new byte[random.nextInt(random.nextInt(10) == 0 ? 10_000 : 8)];
            random.nextBytes(value);
            String input = "\\x" + HexFormat.of().formatHex(value);
            assertForm(random, "bytea", input, Json.quote(Base64.getEncoder().encodeToString(value)));
            assertRangeKeepsItsDefaultText(random, "bytesrange", "[\"\\" + input + "\",)");
        });
    }

    @Test
    void textSurvivesNestedQuoting() {
        Fuzz.run(ROUNDS, random -> {
            String[] texts = new String[6];
            for (int i = 0; i < texts.length; i++) {
                texts[i] = random.nextInt(6) == 0 ? null : Fuzz.text(random, AWKWARD, 5);
            }
            String input = db.query("""
                    select row(?::text, row(?::text, array[?::text])::note,
                               array[row(?::text, array[array[?::text], array[?::text]])::note, null])::thread::text""", texts);
            assertForm(random, "thread", input, db.query("select to_json(?::thread)", input));
        });
    }

    private static void assertRangeKeepsItsDefaultText(Random random, String type, String input) {
        db.use(ValueSession.DEFAULTS);
        assertForm(random, type, input, Json.quote(db.print(type, input)));
    }

    private static void assertForm(Random random, String type, String input, String json) {
        db.use(Fuzz.pick(random, ValueSession.WRITERS));
        assertThat(db.json(type, input)).isEqualTo(json);
        assertThat(db.json(type, db.type(type).toSqlText(json))).isEqualTo(json);
    }
}
