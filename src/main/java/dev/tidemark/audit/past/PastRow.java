package dev.tidemark.audit.past;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.value.json.JsonBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row as it was at one moment. The arrays are JSON.
 *
 * @param erased the columns that are null only because their values were erased
 * @param unknown the columns that the row leaves out, since the log does not have their values
 * @param version of its last change until then; null if that lies beyond history, and so are the other two
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are copied into answers and never compared.
public record PastRow(
        byte[] key,
        byte[] row,
        List<String> erased,
        List<String> unknown,
        @Nullable Long version,
        @Nullable Long createdVersion,
        byte @Nullable [] context) {

    private static final int OVERHEAD_BYTES = 100;

    public PastRow with(byte[] values) {
        return new PastRow(key, values, erased, unknown, version, createdVersion, context);
    }

    long size() {
        return (long) OVERHEAD_BYTES + key.length + row.length + (context == null ? 0 : context.length);
    }

    public void write(JsonBuffer out) {
        out.appendAscii("{\"key\":").append(key).appendAscii(",\"row\":").append(row);
        out.appendAscii(",\"version\":" + version + ",\"createdVersion\":" + createdVersion + ",\"context\":");
        if (context == null) {
            out.appendNull();
        } else {
            out.append(context);
        }
        if (!erased.isEmpty()) {
            out.appendAscii(",\"erased\":").append(StoredJson.write(erased).getBytes(UTF_8));
        }
        if (!unknown.isEmpty()) {
            out.appendAscii(",\"unknown\":[");
            for (int i = 0; i < unknown.size(); i++) {
                (i == 0 ? out : out.append(',')).appendString(unknown.get(i));
            }
            out.append(']');
        }
        out.append('}');
    }
}
