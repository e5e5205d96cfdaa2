package dev.tidemark.compat;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tidemark.auth.Caller;
import dev.tidemark.delivery.page.LargeAnswer;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.Pusher;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushRequest;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.push.message.RawJson;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.SyncCollection;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** RxDB's push, of one table. Each document is its own transaction, merged by column. */
@Singleton
class RxPush {
    /** The maps hold JSON texts by field name. */
    @Schema(name = "RxdbWrite", description = "One of a push handler's rows", requiredProperties = "newDocumentState")
    public record Write(
            @Schema(implementation = Object.class) @JsonDeserialize(contentUsing = RawJson.class) @Nullable
            Map<String, String> assumedMasterState,

            @Schema(implementation = Object.class) @JsonDeserialize(contentUsing = RawJson.class)
            Map<String, String> newDocumentState) {

        public Write {
            if (newDocumentState == null) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST, "A row lacks 'newDocumentState'.", "Send the push handler's rows.");
            }
        }
    }

    @Schema(
            name = "RxdbPush",
            requiredProperties = {"conflicts", "rejected"})
    public record Answer(
            @Schema(
                    type = SchemaType.ARRAY,
                    implementation = Object.class,
                    description = "What a push handler returns: the server's document for each conflict or rejection")
            @JsonRawValue
            String conflicts,

            @Schema(description = "The writes that a constraint or a rule refused")
            List<Rejection> rejected)
            implements LargeAnswer {}

    @Schema(
            name = "RxdbRejection",
            requiredProperties = {"id", "problem"})
    public record Rejection(String id, Problem problem) {}

    private final Pusher pusher;
    private final LiveRows live;

    RxPush(Pusher pusher, LiveRows live) {
        this.pusher = pusher;
        this.live = live;
    }

    /** @param batch names the writes, so that sending them again applies nothing twice */
    Answer push(Caller caller, SyncCollection collection, ClientTable table, String batch, List<Write> writes) {
        String keyName = table.keyColumn().name();
        var transactions = IntStream.range(0, writes.size())
                .mapToObj(i -> new PushTransaction(batch + "/" + i, null, mutations(table, writes.get(i))))
                .toList();
        var results = pusher.push(caller, new PushRequest(collection.name(), "rxdb", transactions))
                .results();
        var superseded = new ArrayList<String>();
        var rejected = new ArrayList<Rejection>();
        for (int i = 0; i < writes.size(); i++) {
            var result = results.get(i);
            var problem = result.problem();
            String id = idOf(table, writes.get(i));
            if (problem != null && problem.code().retryable()) {
                throw new ApiException(problem.code(), problem.detail(), "");
            }
            if (problem != null && result.status() == PushResult.PushStatus.REJECTED) {
                rejected.add(new Rejection(id, problem));
            }
            if (problem != null || leavesClientBehind(keyName, writes.get(i), result)) {
                superseded.add(id);
            }
        }
        var stored = table.read(live, superseded);
        String conflicts = superseded.stream()
                .map(id -> RxDocuments.of(keyName, id, stored.get(id)))
                .collect(Collectors.joining(",", "[", "]"));
        return new Answer(conflicts, rejected);
    }

    /**
     * RxDB ignores a pulled document while it has an unpushed edit of it. A write brings the merged row in a later pull,
     * but not one that changed nothing.
     */
    private static boolean leavesClientBehind(String keyName, Write write, PushResult result) {
        if (RxDocuments.isDeleted(write.newDocumentState())) {
            return false;
        }
        var answer = result.rows().isEmpty() ? null : result.rows().get(0);
        if (answer == null || answer.row() == null) {
            return true;
        }
        var stored = RowWriter.members(answer.row().getBytes(StandardCharsets.UTF_8));
        return answer.changed().isEmpty()
                && !RxDocuments.columns(keyName, stored).equals(RxDocuments.columns(keyName, write.newDocumentState()));
    }

    private static List<Mutation> mutations(ClientTable table, Write write) {
        String keyName = table.keyColumn().name();
        String id = idOf(table, write);
        var assumed = write.assumedMasterState();
        boolean isNew = assumed == null || RxDocuments.isDeleted(assumed);
        var seen = RxDocuments.columns(keyName, assumed == null || isNew ? Map.of() : assumed);
        var wanted = RxDocuments.columns(keyName, write.newDocumentState());
        if (RxDocuments.isDeleted(write.newDocumentState())) {
            return List.of(table.delete(id, isNew ? wanted : seen));
        }
        if (isNew) {
            return List.of(table.insert(id, wanted));
        }
        var values = new LinkedHashMap<String, String>();
        var base = new LinkedHashMap<String, String>();
        Stream.concat(wanted.keySet().stream(), seen.keySet().stream()).forEach(name -> {
            String value = wanted.getOrDefault(name, "null");
            String old = seen.getOrDefault(name, "null");
            if (!value.equals(old)) {
                values.put(name, value);
                base.put(name, old);
            }
        });
        return values.isEmpty() ? List.of() : List.of(table.update(id, values, base));
    }

    private static String idOf(ClientTable table, Write write) {
        String id = write.newDocumentState().get(table.keyColumn().name());
        if (id == null || !id.startsWith("\"")) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "A document has no string in '" + table.keyColumn().name() + "'.",
                    "Make that field the RxDB schema's primaryKey.");
        }
        return ClientTable.unquoted(id);
    }
}
