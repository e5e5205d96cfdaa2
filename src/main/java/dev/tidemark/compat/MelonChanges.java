package dev.tidemark.compat;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.sync.pull.SyncItem;
import dev.tidemark.value.json.JsonBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/** One pull's answer. The protocol has no pages and allows each id once, so all of it is gathered in memory. */
final class MelonChanges implements AutoCloseable {
    static final int MAX_BYTES = 64 << 20;

    /** What a map entry and its two objects cost beside their content. */
    private static final int ENTRY_BYTES = 120;

    private static final int PIECE_BYTES = 64 << 10;

    private static final byte[] DELETED = {};

    private final Semaphore memory;
    private final MelonValues values;
    private final Map<String, Map<String, byte[]>> recordsByTable = new LinkedHashMap<>();
    private final Set<String> replaced = new LinkedHashSet<>();
    private int reserved;

    /** The semaphore counts the bytes that all pulls share while they are gathered. */
    MelonChanges(Semaphore memory, MelonValues values) {
        this.memory = memory;
        this.values = values;
    }

    void add(SyncItem item) {
        String table = item.table().name().name();
        if (item.key() == null) {
            replace(table);
            return;
        }
        String id = ClientTable.idOf(item.key());
        byte[] record = item.row() == null ? DELETED : values.record(item.table(), id, item.row());
        reserve(ENTRY_BYTES + id.length() + record.length);
        recordsByTable.computeIfAbsent(table, name -> new LinkedHashMap<>()).put(id, record);
    }

    /** The client is to keep only those of the table's records that follow, and its own unpushed ones. */
    void replace(String table) {
        recordsByTable.put(table, new LinkedHashMap<>());
        replaced.add(table);
    }

    boolean isEmpty() {
        return recordsByTable.isEmpty();
    }

    /**
     * Gives the answer in pieces, and lets go of each record as it is copied, so that no more than one copy is held.
     * Whether the client has a row is unknown here, so all go as updated, which WatermelonDB creates if need be.
     */
    List<byte[]> drain(long timestamp) {
        var pieces = new ArrayList<byte[]>();
        var out = new JsonBuffer().appendAscii("{\"timestamp\":" + timestamp + ",\"changes\":{");
        String separator = "";
        for (var table : recordsByTable.entrySet()) {
            out.appendAscii(separator).appendString(table.getKey()).appendAscii(":{\"created\":[],\"updated\":[");
            var deleted = new StringJoiner(",", "],\"deleted\":[", "]}");
            separator = "";
            for (var records = table.getValue().entrySet().iterator(); records.hasNext(); records.remove()) {
                var record = records.next();
                if (record.getValue().length == 0) {
                    deleted.add(ClientTable.quoted(record.getKey()));
                } else {
                    out.appendAscii(separator).append(record.getValue());
                    separator = ",";
                }
                if (out.size() >= PIECE_BYTES) {
                    pieces.add(out.toByteArray());
                    out.clear();
                }
            }
            text(out, deleted.toString());
            separator = ",";
        }
        text(
                out,
                replaced.stream()
                        .map(table -> ClientTable.quoted(table) + ":\"replacement\"")
                        .collect(Collectors.joining(
                                ",", "},\"experimentalStrategy\":{\"default\":\"incremental\",\"override\":{", "}}}")));
        pieces.add(out.toByteArray());
        return pieces;
    }

    @Override
    public void close() {
        memory.release(reserved);
        reserved = 0;
    }

    private void reserve(int bytes) {
        if (bytes > MAX_BYTES - reserved) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The pull passes " + (MAX_BYTES >> 20) + " MB, and WatermelonDB takes it in one piece.",
                    "Narrow the collection's rows or columns, or use /v1/sync, which has pages.");
        }
        if (!memory.tryAcquire(bytes)) {
            throw new ApiException(ErrorCode.UNAVAILABLE, "Other large pulls are being answered.", "Try again.");
        }
        reserved += bytes;
    }

    private static void text(JsonBuffer out, String text) {
        out.append(text.getBytes(StandardCharsets.UTF_8));
    }
}
