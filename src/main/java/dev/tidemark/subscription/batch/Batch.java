package dev.tidemark.subscription.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.DateTimeParts;
import java.util.List;

/**
 * One page of a subscription.
 *
 * @param range spells the entries' tokens
 * @param newGap whether a gap begins or ends in this page
 * @param end where the subscription stands once this is delivered
 */
public record Batch(
        List<BatchItem> items,
        Head head,
        Coverage coverage,
        Range range,
        List<NamedGap> gaps,
        boolean newGap,
        Bookmark end,
        boolean hasMore) {
    private static final byte[] ID = EntryJson.member("id");

    /** Whether there is nothing to tell a receiver. */
    public boolean isEmpty() {
        return items.isEmpty() && !newGap;
    }

    /** About its size as JSON. */
    public long bytes() {
        return items.stream()
                .mapToLong(item -> item.entry().sizeWithWholeRows())
                .sum();
    }

    /** The object with {@code items} and {@code gaps}, left open for more members. */
    public JsonBuffer openJson() {
        var out = new JsonBuffer((int) (bytes() * 9 / 8) + 256).appendAscii("{\"items\":[");
        for (int i = 0; i < items.size(); i++) {
            write(items.get(i), i == 0 ? out : out.append(','));
        }
        out.appendAscii("],\"gaps\":[");
        for (int i = 0; i < gaps.size(); i++) {
            gaps.get(i).write(i == 0 ? out : out.append(','));
        }
        return out.append(']');
    }

    /** As /v1/changes has it, with an {@code id}. */
    public void write(BatchItem item, JsonBuffer out) {
        if (item.inSnapshot()) {
            openSnapshotItem(item, out);
        } else {
            EntryJson.write(item.entry(), range, item.last(), out);
            out.truncate(out.size() - 1);
        }
        item.writeId(end.run(), out.append(ID).append('"')).append('"').append('}');
    }

    private static void openSnapshotItem(BatchItem item, JsonBuffer out) {
        Entry entry = item.entry();
        out.appendAscii("{\"version\":").appendLong(entry.version());
        DateTimeParts.writeFixedWidth(entry.committedMicros(), out.appendAscii(",\"committedAt\":"));
        out.appendAscii(",\"table\":").append(entry.shape().nameJson());
        out.appendAscii(entry.op() == Op.RESET ? ",\"op\":\"reset\",\"reason\":\"rewound\"" : ",\"op\":\"snapshot\"");
        EntryJson.writeJson(EntryJson.member("key"), entry.key(), out);
        EntryJson.writeJson(EntryJson.member("after"), entry.after(), out.appendAscii(",\"before\":null"));
        if (entry.erased() != null) {
            EntryJson.writeJson(EntryJson.member("erased"), entry.erased(), out);
        }
        if (!item.unknown().isEmpty()) {
            out.appendAscii(",\"unknown\":")
                    .append(StoredJson.write(item.unknown()).getBytes(UTF_8));
        }
        out.appendAscii(",\"last\":true");
    }
}
