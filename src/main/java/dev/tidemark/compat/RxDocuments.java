package dev.tidemark.compat;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows as RxDB documents, whose primary key must be a string. */
final class RxDocuments {
    static final String DELETED = "_deleted";

    private static final Set<String> METADATA = Set.of(DELETED, "_attachments", "_meta", "_rev");

    private RxDocuments() {}

    /** A null row gives a tombstone. */
    static String of(String keyName, String id, byte @Nullable [] row) {
        var out = new JsonBuffer(row == null ? 64 : row.length + 32);
        out.append('{').appendString(keyName).append(':').appendString(id);
        var members = row == null ? null : JsonRow.of(row);
        for (int i = 0; members != null && i < members.size(); i++) {
            if (!members.name(i).equals(keyName) && !METADATA.contains(members.name(i))) {
                members.writeMember(i, out.append(','));
            }
        }
        return out.appendAscii(",\"_deleted\":" + (row == null) + "}").toString();
    }

    /** The document's columns beside its key. */
    static Map<String, String> columns(String keyName, Map<String, String> document) {
        var columns = new LinkedHashMap<>(document);
        columns.remove(keyName);
        columns.keySet().removeAll(METADATA);
        return columns;
    }

    static boolean isDeleted(Map<String, String> document) {
        return "true".equals(document.get(DELETED));
    }
}
