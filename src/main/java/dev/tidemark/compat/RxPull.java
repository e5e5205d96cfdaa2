package dev.tidemark.compat;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.tidemark.auth.Caller;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.sync.pull.Sync;
import dev.tidemark.sync.view.SyncRequest;
import dev.tidemark.value.json.JsonRow;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.function.IntFunction;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** RxDB's pull, of one table. RxDB takes a short page for the end, so pages of the sync loop are joined until full. */
@Singleton
class RxPull {
    @Schema(
            name = "RxdbPull",
            description = "What a pull handler returns, and two flags",
            requiredProperties = {"documents", "checkpoint", "reload", "hasMore"})
    public record Page(
            @Schema(type = SchemaType.ARRAY, implementation = Object.class) @JsonRawValue
            String documents,

            Checkpoint checkpoint,

            @Schema(description = "Documents pulled before this page are void. Those that still exist follow.")
            boolean reload,

            @Schema(description = "True for a short page only if it is very large")
            boolean hasMore) {}

    @Schema(name = "RxdbCheckpoint", requiredProperties = "token")
    public record Checkpoint(String token) {}

    private static final long MAX_CHARS = 8 << 20;

    private final Sync sync;

    RxPull(Sync sync) {
        this.sync = sync;
    }

    Page pull(Caller caller, SyncCollection collection, Params params, int tableId, @Nullable String since, int limit) {
        IntFunction<SyncRequest> requestFor =
                room -> SyncRequest.ofCollection(caller, collection.name(), params, tableId, room);
        return since == null
                ? fill(requestFor, null, limit, false)
                : Positions.unlessLost(() -> fill(requestFor, since, limit, false))
                        .orElseGet(() -> fill(requestFor, null, limit, true));
    }

    private Page fill(IntFunction<SyncRequest> requestFor, @Nullable String since, int limit, boolean restarted) {
        var documents = new LinkedHashMap<String, String>();
        boolean reload = restarted;
        long chars = 0;
        String token = since;
        // A catch-up that began before this call may end at an old commit. The one after it cannot.
        boolean mayBeOldCatchUp = true;
        boolean hasMore;
        do {
            var page = sync.pull(requestFor.apply(limit - documents.size()), token);
            token = page.next();
            hasMore = page.hasMore() || (page.behind() && mayBeOldCatchUp);
            mayBeOldCatchUp &= page.hasMore();
            for (var item : page.items()) {
                if (item.key() == null) {
                    documents.clear();
                    reload = true;
                } else {
                    String id = ClientTable.idOf(item.key());
                    String document = RxDocuments.of(JsonRow.of(item.key()).name(0), id, item.row());
                    documents.put(id, document);
                    chars += document.length();
                }
            }
        } while (hasMore && documents.size() < limit && chars < MAX_CHARS);
        return new Page("[" + String.join(",", documents.values()) + "]", new Checkpoint(token), reload, hasMore);
    }
}
