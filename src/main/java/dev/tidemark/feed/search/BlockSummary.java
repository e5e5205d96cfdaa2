package dev.tidemark.feed.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.search.PositionRuns;
import dev.tidemark.log.search.Summary;
import dev.tidemark.rules.condition.ValueKind;
import dev.tidemark.value.json.JsonRow;
import dev.tidemark.value.json.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link Summary} of one block of entries after another. */
final class BlockSummary {
    /** A smaller block is read sooner when it passes in vain, but there are more summaries to go through. */
    static final int ENTRIES = 1024;

    private static final int MAX_TEXT_BYTES = 1 << 20;

    private final BloomFilter textRuns = new BloomFilter(BloomFilter.Kind.TEXT_RUNS);
    private final BloomFilter wholeValues = new BloomFilter(BloomFilter.Kind.WHOLE_VALUES);
    private final FoldedText text = new FoldedText();

    private Position after;
    private @Nullable Entry last;
    private final List<Position> positions = new ArrayList<>();
    private long textBytes;

    /** By a column's place among the captured ones. */
    private List<ColumnSketch.Builder> columns = List.of();

    BlockSummary(Position after) {
        this.after = after;
    }

    /** Numbers the rows of a block. An update has two images, and any other change one. */
    static int rowNumber(int entry, int image) {
        return image * ENTRIES + entry;
    }

    /** The places of the entries that have these rows. */
    static BitSet entriesOf(BitSet rows) {
        BitSet entries = rows.get(0, ENTRIES);
        entries.or(rows.get(ENTRIES, 2 * ENTRIES));
        return entries;
    }

    static BitSet allRows() {
        var rows = new BitSet();
        rows.set(0, 2 * ENTRIES);
        return rows;
    }

    boolean isEmpty() {
        return last == null;
    }

    boolean hasRoomFor(Entry entry) {
        return last == null
                || (positions.size() < ENTRIES
                        && textBytes < MAX_TEXT_BYTES
                        && entry.shape().id() == last.shape().id());
    }

    void add(Entry entry) {
        if (last == null) {
            columns = entry.shape().capturedColumns().stream()
                    .map(column -> new ColumnSketch.Builder(SummaryValues.kindOf(column)))
                    .toList();
        }
        text.fill(entry).forEachRun(textRuns::add);
        textBytes += text.size();
        JsonRow previous = null;
        for (JsonRow row : RowCondition.rowsOf(entry)) {
            addValues(entry.shape(), row, previous);
            previous = row;
        }
        if (entry.context() != null && (last == null || !Arrays.equals(entry.context(), last.context()))) {
            Contexts.scalars(Contexts.read(entry.context()))
                    .forEach(scalar -> wholeValues.add(SummaryValues.item(SummaryValues.CONTEXT, scalar)));
        }
        if (entry.dbUser() != null) {
            wholeValues.add(SummaryValues.item(SummaryValues.DB_USER, new String(entry.dbUser(), UTF_8)));
        }
        last = entry;
        positions.add(entry.at());
    }

    /** Ends the block with its last entry, and begins the next there. */
    Summary drain() {
        return drain(Objects.requireNonNull(last).at());
    }

    Summary drain(Position until) {
        Shape shape = Objects.requireNonNull(last).shape();
        var sketches = new HashMap<Integer, byte[]>();
        for (int place = 0; place < columns.size(); place++) {
            sketches.put(
                    shape.capturedColumns().get(place).id(), columns.get(place).build(positions.size()));
        }
        var summary = new Summary(
                after, until, shape, PositionRuns.of(positions), sketches, wholeValues.drain(), textRuns.drain());
        after = until;
        last = null;
        positions.clear();
        textBytes = 0;
        return summary;
    }

    /** @param first the entry's first row, if this is its second */
    private void addValues(Shape shape, JsonRow row, @Nullable JsonRow first) {
        int number = rowNumber(positions.size(), first == null ? 0 : 1);
        boolean whole = row.size() == columns.size();
        for (int place = 0; place < columns.size(); place++) {
            Column column = shape.capturedColumns().get(place);
            var sketch = columns.get(place);
            ValueKind kind = sketch.kind();
            int member = whole && row.hasName(place, column.name()) ? place : row.indexOf(column.name());
            if (member < 0) {
                continue;
            }
            if (first != null && first.size() == row.size() && row.sameValue(member, first, member)) {
                sketch.repeat(number, rowNumber(positions.size(), 0));
            } else if (row.isNull(member)) {
                sketch.addNull(number);
            } else if (kind == null) {
                sketch.add(number, null);
            } else {
                String value = kind.ofStored(
                        row.bytes()[row.valueFrom(member)] == '"'
                                ? JsonText.decodeString(row.bytes(), row.valueFrom(member), row.valueTo(member))
                                : row.raw(member));
                wholeValues.add(SummaryValues.item(column.id(), value));
                sketch.add(number, value);
            }
        }
    }
}
