package dev.tidemark.value.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.value.Json;
import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** G6: a value has one JSON form, whoever wrote it with whatever settings. */
class ValueFormsTest {
    private static final List<String> NOISE = List.of(
            "\"",
            "\\",
            "\\\\",
            "\"\"",
            ",",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            "-",
            "+",
            ":",
            ".",
            " ",
            "\n",
            "0",
            "9",
            "99999999999",
            "e",
            "T",
            "P",
            "é",
            "NULL",
            " BC",
            " ago",
            "\\u",
            "\\x");

    @AutoClose
    private static final ValueSession db = new ValueSession();

    record Form(String type, String input, String json) {}

    static List<Form> forms() throws IOException {
        try (var in = ValueFormsTest.class.getResourceAsStream("/value/forms.txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(" \\| ", -1))
                    .map(cells -> new Form(cells[0], cells[1], cells[2]))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void givesOneFormUnderEverySettingAndTakesItBack(Form form) {
        ValueType type = db.type(form.type());
        for (var settings : ValueSession.WRITERS) {
            db.use(settings);
            assertThat(db.json(form.type(), form.input()))
                    .as("in a row, %s", settings)
                    .isEqualTo(form.json());
            assertThat(Json.encode(type, db.print(form.type(), form.input())))
                    .as("alone, %s", settings)
                    .isEqualTo(form.json());
            assertThat(db.json(form.type(), type.toSqlText(form.json())))
                    .as("written back, %s", settings)
                    .isEqualTo(form.json());
        }
        assertThat(type.canonicalJson(form.json())).isEqualTo(form.json());
    }

    @Test
    void listsEveryBuiltInTypeThatAColumnCanHold() throws IOException {
        String listed =
                Json.MAPPER.writeValueAsString(forms().stream().map(Form::type).toList());
        assertThat(db.query("""
                select string_agg(typname, ', ') from pg_type
                 where typnamespace = 'pg_catalog'::regnamespace and typtype in ('b', 'r', 'm')
                   and typoutput <> 'array_out'::regproc and typarray <> 0 and typname <> 'gtsvector'
                   and oid not in (select json_array_elements_text(?::json)::regtype)""", listed)).isNull();
    }

    @Test
    void writesValidJsonForDamagedText() throws IOException {
        List<Form> forms = forms();
        List<String> printed = forms.stream()
                .map(form -> {
                    db.use(ValueSession.WRITERS.get(
                            Math.floorMod(form.input().hashCode(), ValueSession.WRITERS.size())));
                    return db.print(form.type(), form.input());
                })
                .toList();
        Fuzz.run(20_000, random -> {
            int which = random.nextInt(forms.size());
            ValueType type = db.type(forms.get(which).type());
            String text = Fuzz.mutate(random, printed.get(which), NOISE);
            byte[] bytes = Bytes.of(text);
            if (bytes.length > 0 && random.nextInt(8) == 0) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            }
            var alone = new JsonBuffer(0);
            type.writeJson(bytes, 0, bytes.length, alone);
            Json.assertOneLineOfJson(alone);

            var image = new RowImage();
            image.parse(Bytes.of("(" + Literals.recordField(text) + ")"));
            var inRow = new JsonBuffer(0);
            image.writeJson(0, type, inRow);
            assertThat(inRow).hasToString(Json.encode(type, text));
        });
    }

    @Test
    void answersDamagedInputWithAProblemOrAStableForm() throws IOException {
        List<Form> forms = forms();
        Fuzz.run(20_000, random -> {
            Form form = Fuzz.pick(random, forms);
            ValueType type = db.type(form.type());
            String canonical;
            try {
                canonical = type.canonicalJson(Fuzz.mutate(random, form.json(), NOISE));
            } catch (ApiException refused) {
                assertThat(refused.code()).isEqualTo(ErrorCode.INVALID_REQUEST);
                return;
            }
            assertThat(type.canonicalJson(canonical)).isEqualTo(canonical);
        });
    }
}
