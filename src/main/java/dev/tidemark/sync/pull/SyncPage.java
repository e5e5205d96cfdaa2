package dev.tidemark.sync.pull;

import dev.tidemark.db.TableName;
import dev.tidemark.value.json.JsonBuffer;
import jakarta.ws.rs.DELETE;
import java.util.List;

/**
 * One answer of the sync loop. It has at most one item for each key, and a table's clear or alter comes before its other items.
 *
 * @param behind whether the loop ended although later commits were made before the request
 * @param version without {@code hasMore}, the commit that the client now holds
 */
public record SyncPage(
        List<SyncItem> items,
        String next,
        boolean hasMore,
        boolean behind,
        long version,
        List<TableName> tablesWithoutKey) {
    private static final int ITEM_SYNTAX_BYTES = 40;
    private static final long PAGE_SYNTAX_BYTES = 100;

    public byte[] toJson() {
        long size = PAGE_SYNTAX_BYTES + next.length();
        for (var item : items) {
            size += ITEM_SYNTAX_BYTES + item.size();
        }
        var out = new JsonBuffer(Math.toIntExact(size)).appendAscii("{\"items\":[");
        for (int i = 0; i < items.size(); i++) {
            write(items.get(i), i == 0 ? out : out.append(','));
        }
        out.appendAscii("],\"next\":\"").appendAscii(next).appendAscii("\",\"hasMore\":" + hasMore);
        if (!hasMore) {
            out.appendAscii(",\"version\":").appendLong(version);
        }
        if (behind) {
            out.appendAscii(",\"behind\":true");
        }
        for (int i = 0; i < tablesWithoutKey.size(); i++) {
            out.appendAscii(i == 0 ? ",\"tablesWithoutKey\":[" : ",")
                    .appendString(tablesWithoutKey.get(i).toString());
        }
        return out.appendAscii(tablesWithoutKey.isEmpty() ? "}" : "]}").toByteArray();
    }

    private static void write(SyncItem item, JsonBuffer out) {
        out.appendAscii("{\"table\":").append(item.table().nameJson());
        out.appendAscii(
                switch (item.op()) {
                    case UPSERT -> ",\"op\":\"upsert\"";
                    case DELETE -> ",\"op\":\"delete\"";
                    case TOO_LARGE -> ",\"op\":\"delete\",\"tooLarge\":true";
                    case CLEAR -> ",\"op\":\"clear\"";
                    case ALTER -> ",\"op\":\"alter\"";
                });
        if (item.alteration() != null) {
            out.append(item.alteration());
        }
        if (item.key() != null) {
            out.appendAscii(",\"key\":").append(item.key());
        }
        if (item.row() != null) {
            out.appendAscii(",\"row\":").append(item.row());
        }
        out.append('}');
    }
}
