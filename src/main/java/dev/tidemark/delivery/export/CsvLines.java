package dev.tidemark.delivery.export;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes items as lines of CSV. Items are mostly alike, so each value is first looked for where the last one lay. */
final class CsvLines implements ExportFormat.Lines {
    private final CsvColumn[] columns;
    private final int[] members;
    private final int[] nestedMembers;

    /** The item in which {@code members} were found. */
    private @Nullable JsonRow located;

    CsvLines(List<CsvColumn> columns) {
        this.columns = columns.toArray(CsvColumn[]::new);
        members = new int[columns.size()];
        nestedMembers = new int[columns.size()];
    }

    @Override
    public void write(byte[] json, int from, int to, JsonBuffer out) {
        var item = JsonRow.of(json, from, to);
        if (located == null || !item.hasSameNames(located)) {
            Arrays.setAll(members, i -> item.indexOf(columns[i].member()));
            located = item;
        }
        JsonRow nested = null;
        int nestedIn = -1;
        for (int i = 0; i < columns.length; i++) {
            if (i > 0) {
                out.append(',');
            }
            CsvColumn column = columns[i];
            int member = members[i];
            if (column.nested() == null || member < 0 || item.isNull(member)) {
                column.writeCell(item, member, out);
                continue;
            }
            if (nested == null || nestedIn != member) {
                nested = JsonRow.of(json, item.valueFrom(member), item.valueTo(member));
                nestedIn = member;
            }
            nestedMembers[i] = find(nested, column.nested(), nestedMembers[i]);
            column.writeCell(nested, nestedMembers[i], out);
        }
        out.appendAscii("\r\n");
    }

    private static int find(JsonRow row, String name, int likely) {
        return likely >= 0 && likely < row.size() && row.hasName(likely, name) ? likely : row.indexOf(name);
    }
}
