package dev.tidemark.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.Pusher;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushRequest;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.sync.pull.SyncItem;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** WatermelonDB's push: one transaction, refused if any of its rows changed since the client's last pull. */
@Singleton
class MelonPush {
    private static final Set<String> UNSET = Set.of("null", "\"\"", "0", "false");

    private final MelonPull pull;
    private final MelonPositionStore positions;
    private final LiveRows live;
    private final Pusher pusher;

    MelonPush(MelonPull pull, MelonPositionStore positions, LiveRows live, Pusher pusher) {
        this.pull = pull;
        this.positions = positions;
        this.live = live;
        this.pusher = pusher;
    }

    void push(Caller caller, SyncCollection collection, long lastPulledAt, Map<String, MelonTableChanges> changes) {
        var tables = MelonTables.of(collection, caller);
        var idsByTable = new HashMap<String, Set<String>>();
        changes.forEach((name, ofTable) -> idsByTable.put(name, ofTable.ids()));
        idsByTable.values().removeIf(Set::isEmpty);
        PushRequest.requireFewMutations(
                idsByTable.values().stream().mapToInt(Set::size).sum());
        for (String name : idsByTable.keySet()) {
            if (!tables.containsKey(name)) {
                throw new ApiException(ErrorCode.FORBIDDEN, "The collection gives no access to " + name + ".", "");
            }
        }
        // The collection lists parents first, so writes follow its order and deletes go the other way.
        var writes = new ArrayList<Mutation>();
        var deletes = new ArrayList<Mutation>();
        tables.forEach((name, table) -> {
            var ofTable = changes.get(name);
            if (ofTable != null) {
                var stored = table.read(live, ofTable.ids());
                ofTable.records().forEach(record -> write(table, record, stored).ifPresent(writes::add));
                deletes.addAll(
                        0,
                        ofTable.deleted().stream()
                                .filter(stored::containsKey)
                                .map(id -> table.delete(id, RowWriter.members(Objects.requireNonNull(stored.get(id)))))
                                .toList());
            }
        });
        // The rows just read serve as base. This shows that they are what the client saw, and push that they still are.
        requireUnchanged(caller, collection, lastPulledAt, idsByTable);
        writes.addAll(deletes);
        var transaction = new PushTransaction(UUID.randomUUID().toString(), null, writes);
        var problem = pusher.push(caller, new PushRequest(collection.name(), "watermelondb", List.of(transaction)))
                .results()
                .get(0)
                .problem();
        if (problem != null) {
            throw problem.code() == ErrorCode.CONFLICT
                    ? stale()
                    : new ApiException(problem.code(), problem.detail(), "");
        }
    }

    private void requireUnchanged(
            Caller caller, SyncCollection collection, long lastPulledAt, Map<String, Set<String>> idsByTable) {
        String since = positions.token(caller, collection, lastPulledAt).orElseThrow(MelonPush::stale);
        Consumer<SyncItem> check = item -> {
            var ids = idsByTable.get(item.table().name().name());
            if (ids != null && (item.key() == null || ids.contains(ClientTable.idOf(item.key())))) {
                throw stale();
            }
        };
        if (Positions.unlessLost(() -> pull.follow(MelonPull.request(caller, collection, null), since, check))
                .isEmpty()) {
            throw stale();
        }
    }

    /** A created record may exist, if the answer to an earlier push was lost. So the row decides, not the list. */
    private static Optional<Mutation> write(ClientTable table, ObjectNode record, Map<String, byte[]> stored) {
        String id = record.path(MelonValues.ID).asText();
        byte[] row = stored.get(id);
        var changed = record.hasNonNull("_changed")
                ? List.of(record.path("_changed").asText().split(",", -1))
                : null;
        var values = new LinkedHashMap<String, String>();
        record.forEachEntry((name, value) -> {
            var column = table.shape().column(name).orElse(null);
            boolean writes = row == null ? isSet(table, column, value) : changed == null || changed.contains(name);
            if (writes && !MelonValues.RESERVED.contains(name)) {
                values.put(name, column == null ? value.toString() : MelonValues.toJson(column, value));
            }
        });
        if (row == null) {
            return Optional.of(table.insert(id, values));
        }
        var base = RowWriter.members(row);
        values.entrySet().removeIf(value -> value.getValue().equals(base.get(value.getKey())));
        base.keySet().retainAll(values.keySet());
        return values.isEmpty() ? Optional.empty() : Optional.of(table.update(id, values, base));
    }

    /** A new record has every column of the client's schema, also those that the app never touched. */
    private static boolean isSet(ClientTable table, @Nullable Column column, JsonNode value) {
        boolean writable = column != null && table.mayInsert(column);
        return writable ? !value.isNull() : !UNSET.contains(value.toString());
    }

    private static ApiException stale() {
        return new ApiException(
                ErrorCode.CONFLICT,
                "A pushed record changed on the server after last_pulled_at, or its id is taken. Nothing was applied.",
                "Synchronize again.");
    }
}
