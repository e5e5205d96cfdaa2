package dev.tidemark.value.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.problem.ApiException;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.value.Json;
import dev.tidemark.value.type.ValueType;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class JsonTextTest {
    private static final List<String> SPACE = List.of(" ", "\n", "\r", "\t");
    private static final List<String> IN_STRING =
            List.of("a", " ", "é€", "\\\"", "\\\\", "\\n", "\\/", "\\u0000", "\\u0061", "{", ",", "longer than a word");
    private static final List<String> SCALARS =
            List.of("true", "false", "null", "0", "-1.50", "1E+9", "12345678901234567890");
    private static final List<String> NOISE =
            List.of("\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", ".", "e", "\n", "\f", "\\u", "x");

    @Test
    void embedsExactlyWhatJacksonAccepts() {
        Fuzz.run(20_000, random -> {
            String text = Fuzz.mutate(random, value(random, 3), NOISE);
            var out = new JsonBuffer(0);
            JsonText.writeLenient(Bytes.of(text), out);
            Json.assertOneLineOfJson(out);
            assertThat(Json.parse(out.toString()))
                    .as(text)
                    .isEqualTo(Json.parse(Json.isValid(text) ? text : Json.quote(text)));
        });
    }

    @Test
    void findsTheMembersThatJacksonFinds() {
        Fuzz.run(10_000, random -> {
            String text = Fuzz.mutate(random, container(random, 2, true), NOISE);
            if (!Json.isValid(text) || !Json.parse(text).isObject()) {
                assertThatThrownBy(() -> JsonRow.of(Bytes.of(text))).isInstanceOf(ApiException.class);
                return;
            }
            var row = JsonRow.of(Bytes.of(text));
            var rebuilt = Json.MAPPER.createObjectNode();
            for (int i = 0; i < row.size(); i++) {
                rebuilt.set(row.name(i), Json.parse(row.raw(i)));
                assertThat(row.indexOf(row.name(i))).isEqualTo(row.names().indexOf(row.name(i)));
            }
            assertThat(rebuilt).isEqualTo(Json.parse(text));
        });
    }

    @Test
    void projectsAndComparesMembersWhateverTheirSpacing() {
        var stored = JsonRow.of(Bytes.of("{\"id\":\"7\",\"doc\":{\"a\":[1,\" \"]},\"secret\":null}"));
        var given = JsonRow.ofInput(" { \"doc\" : { \"a\" : [ 1, \" \" ] },\n \"id\" : 7 } ");
        assertThat(stored.sameValue(1, given, 0)).isTrue();
        assertThat(stored.sameValue(0, given, 1)).isFalse();
        assertThat(stored.raw("secret")).isEqualTo("null");
        assertThat(stored.raw("secre")).isNull();

        var out = new JsonBuffer();
        stored.writeProjection(Set.of("doc", "id"), out);
        given.writeProjection(Set.of("doc"), out);
        given.writeProjection(Set.of(), out);
        assertThat(out).hasToString("{\"id\":\"7\",\"doc\":{\"a\":[1,\" \"]}}{\"doc\":{\"a\":[1,\" \"]}}{}");
    }

    @Test
    void sendsADocumentTooDeepForClientsAsAStringAndTakesItBack() {
        ValueType json = Json.type("json");
        assertThat(Json.encode(json, nested(500))).isEqualTo(nested(500));
        for (String deep : List.of(nested(501), nested(200_000))) {
            assertThat(Json.encode(json, deep)).isEqualTo(Json.quote(deep));
            assertThat(json.toSqlText(Json.quote(deep))).isEqualTo(deep);
        }
    }

    private static String nested(int depth) {
        return "[".repeat(depth) + "]".repeat(depth);
    }

    private static String value(Random random, int depth) {
        String value = switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> Fuzz.pick(random, SCALARS);
            case 1 -> string(random);
            default -> container(random, depth - 1, random.nextBoolean());
        };
        return Fuzz.text(random, SPACE, 1) + value + Fuzz.text(random, SPACE, 1);
    }

    private static String container(Random random, int depth, boolean object) {
        var items = object ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
        for (int left = random.nextInt(random.nextInt(20) == 0 ? 30 : 4); left > 0; left--) {
            items.add((object ? string(random) + Fuzz.text(random, SPACE, 1) + ":" : "") + value(random, depth));
        }
        return items.toString();
    }

    private static String string(Random random) {
        return '"' + Fuzz.text(random, IN_STRING, 4) + '"';
    }
}
