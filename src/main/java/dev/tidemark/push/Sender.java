package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.rules.Digests;
import dev.tidemark.rules.SyncCollection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Who is pushing, from which device, into which collection. */
final class Sender {
    private final Caller caller;
    private final String clientId;
    private final SyncCollection collection;
    private final Map<String, UUID> receiptIds = new HashMap<>();

    Sender(Caller caller, String clientId, SyncCollection collection) {
        this.caller = caller;
        this.clientId = clientId;
        this.collection = collection;
    }

    Caller caller() {
        return caller;
    }

    SyncCollection collection() {
        return collection;
    }

    UUID receiptId(String transactionId) {
        return receiptIds.computeIfAbsent(transactionId, id -> {
            var text = new StringBuilder();
            List.of(caller.toString(), clientId, id).forEach(part -> append(part, text));
            return Digests.of(text.toString());
        });
    }

    /** The same for a transaction that a client stored and wrote out again with its columns in another order. */
    UUID bodyDigest(PushTransaction transaction) {
        var text = new StringBuilder(collection.name());
        for (Mutation mutation : transaction.mutations()) {
            text.append('\n').append(mutation.op()).append(mutation.force()).append(mutation.upsert());
            append(mutation.table().sql(), text);
            for (var columns : List.of(mutation.givenKey(), mutation.givenValues(), mutation.givenBase())) {
                text.append('{');
                new TreeMap<>(columns).forEach((name, value) -> append(value, append(name, text)));
            }
        }
        return Digests.of(text.toString());
    }

    private static StringBuilder append(String part, StringBuilder text) {
        return text.append(part.length()).append(':').append(part);
    }
}
