package dev.tidemark.feed.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.search.Summary;
import dev.tidemark.rules.condition.ValueKind;
import dev.tidemark.value.json.JsonRow;
import dev.tidemark.value.json.JsonText;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
    private int entries;
    private long textBytes;

    /** By a column's place among the captured ones. */
    private @Nullable ValueKind[] kinds = {};

    private double[] least = {};
    private double[] greatest = {};

    BlockSummary(Position after) {
        this.after = after;
    }

    boolean isEmpty() {
        return last == null;
    }

    boolean hasRoomFor(Entry entry) {
        return last == null
                || (entries < ENTRIES
                        && textBytes < MAX_TEXT_BYTES
                        && entry.shape().id() == last.shape().id());
    }

    void add(Entry entry) {
        if (last == null) {
            begin(entry.shape());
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
        entries++;
    }

    /** Ends the block with its last entry, and begins the next there. */
    Summary drain() {
        return drain(Objects.requireNonNull(last).at());
    }

    Summary drain(Position until) {
        Shape shape = Objects.requireNonNull(last).shape();
        var bounds = ByteBuffer.allocate(kinds.length * 2 * Double.BYTES);
        for (int place = 0; place < kinds.length; place++) {
            bounds.putDouble(least[place]).putDouble(greatest[place]);
        }
        var summary = new Summary(after, until, shape, bounds.array(), wholeValues.drain(), textRuns.drain());
        after = until;
        last = null;
        entries = 0;
        textBytes = 0;
        return summary;
    }

    /** A column's least and greatest magnitude. The least is the greater if it had no value, and NaN if one had none. */
    static double[] boundsOf(Summary summary, Column column) {
        int place = summary.shape().capturedColumns().indexOf(column);
        var bounds = ByteBuffer.wrap(summary.bounds()).asDoubleBuffer();
        return new double[] {bounds.get(2 * place), bounds.get(2 * place + 1)};
    }

    private void begin(Shape shape) {
        kinds = shape.capturedColumns().stream().map(SummaryValues::kindOf).toArray(ValueKind[]::new);
        least = new double[kinds.length];
        greatest = new double[kinds.length];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        Arrays.fill(greatest, Double.NEGATIVE_INFINITY);
    }

    private void addValues(Shape shape, JsonRow row, @Nullable JsonRow added) {
        List<Column> columns = shape.capturedColumns();
        boolean whole = row.size() == columns.size();
        for (int place = 0; place < kinds.length; place++) {
            Column column = columns.get(place);
            int member = whole && row.hasName(place, column.name()) ? place : row.indexOf(column.name());
            if (member < 0 || (added != null && added.size() == row.size() && row.sameValue(member, added, member))) {
                continue;
            }
            ValueKind kind = kinds[place];
            if (row.isNull(member)) {
                wholeValues.add(SummaryValues.item(column.id(), SummaryValues.NULL));
            } else if (kind != null) {
                String value = kind.ofStored(
                        row.bytes()[row.valueFrom(member)] == '"'
                                ? JsonText.decodeString(row.bytes(), row.valueFrom(member), row.valueTo(member))
                                : row.raw(member));
                wholeValues.add(SummaryValues.item(column.id(), value));
                if (SummaryValues.hasBounds(kind)) {
                    double magnitude = SummaryValues.magnitude(kind, value);
                    least[place] = Math.min(least[place], magnitude);
                    greatest[place] = Math.max(greatest[place], magnitude);
                }
            }
        }
    }
}
