package dev.tidemark.value.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.value.Json;
import dev.tidemark.value.json.Bytes;
import dev.tidemark.value.json.JsonBuffer;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowImageTest {
    private static final List<String> PIECES =
            List.of("\"", "\"\"", "\\", "\\\\", ",", ",", "a", "é", "\n", "a longer run");

    private static RowImage image(String text) {
        var image = new RowImage();
        image.parse(Bytes.of(text));
        return image;
    }

    @Test
    void tellsNullFromEmptyTextAndFromJsonNull() {
        RowImage before = image("(,,,\"a b\",\"a b\")");
        RowImage after = image("(,\"\",null,\"a b\",\"a c\")");
        assertThat(List.of(0, 1, 2, 3, 4))
                .extracting(field -> before.sameField(field, after))
                .containsExactly(true, false, false, true, false);
    }

    @Test
    void readsEmptyBracketsAsNoColumnsOrOneNull() {
        assertThat(List.of(0, 1, 2)).extracting(image("()")::hasFields).containsExactly(true, true, false);
        assertThat(image("(a)").hasFields(0)).isFalse();
    }

    @Test
    void readsTheWidestRow() {
        RowImage image = image("(" + "1,".repeat(1599) + "last)");
        assertThat(image.fieldCount()).isEqualTo(1600);
        assertThat(image.text(1599)).isEqualTo("last");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "(", "a,b", "(\"a)", "(\"a\"b)", "(a\"b\")", "(\"a\\\")", "(\"a\"\")"})
    void refusesWhatIsNotARecord(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> image(text));
    }

    @Test
    void writesTheTextOfWhateverItAccepts() {
        ValueType text = Json.type("text");
        var image = new RowImage();
        Fuzz.run(50_000, random -> {
            byte[] row = Bytes.of("(" + Fuzz.text(random, PIECES, 12) + ")");
            boolean accepted = image.tryParse(row, 0, row.length);
            for (int i = 0; accepted && i < image.fieldCount(); i++) {
                var out = new JsonBuffer(0);
                image.writeJson(i, text, out);
                assertThat(out).hasToString(image.isNull(i) ? "null" : Json.quote(image.text(i)));
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text  | a        | b "" c   | d
            json  | [        | ""a b"", | 1]
            """)
    void needsNoSecondCopyOfALargeValue(String kind, String start, String repeated, String end) {
        byte[] row = Bytes.of("(\"" + start + repeated.repeat(1_000_000) + end + "\")");
        var image = new RowImage();
        ValueType type = Json.type(kind);
        var out = new JsonBuffer(row.length + 100);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = threads.getCurrentThreadAllocatedBytes();
        image.parse(row);
        image.writeJson(0, type, out);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(row.length / 10);
        assertThat(out.size()).isGreaterThan(row.length / 2);
    }
}
