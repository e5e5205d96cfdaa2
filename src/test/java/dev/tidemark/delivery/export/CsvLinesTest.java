package dev.tidemark.delivery.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.value.json.JsonBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvLinesTest {
    @Test
    void findsEachMemberWhenItemsDiffer() {
        var lines = new CsvLines(CsvColumn.of("a", "b", "c"));
        var out = new JsonBuffer();

        for (String item : List.of("{'a':1,'c':2}", "{'a':3,'c':4}", "{'a':5,'b':6}", "{'c':7,'b':8,'a':9}", "{}")) {
            byte[] json = item.replace('\'', '"').getBytes(UTF_8);
            lines.write(json, 0, json.length, out);
        }

        assertThat(out.toString().lines()).containsExactly("1,,2", "3,,4", "5,6,", "9,8,7", ",,");
    }
}
