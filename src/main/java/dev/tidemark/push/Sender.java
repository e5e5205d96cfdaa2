package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.rules.Digests;
import dev.tidemark.rules.SyncCollection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** Who is pushing, from which device, into which collection. */
final class Sender {
    private final ClientScope client;
    private final SyncCollection collection;
    private final Map<String, UUID> receiptIds = new HashMap<>();

    Sender(ClientScope client, SyncCollection collection) {
        this.client = client;
        this.collection = collection;
    }

    Caller caller() {
        return client.caller();
    }

    SyncCollection collection() {
        return collection;
    }

    UUID receiptId(String transactionId) {
        return receiptIds.computeIfAbsent(transactionId, client::idOf);
    }

    UUID refId(String ref) {
        return client.idOf(ref);
    }

    /** The user's JWT payload, or an empty object for a key. */
    String claimsJson() {
        return StoredJson.write(caller().claims());
    }

    /** The same for a transaction that a client stored and wrote out again with its columns in another order. */
    UUID bodyDigest(PushTransaction transaction) {
        var text = new StringBuilder(collection.name());
        for (Mutation mutation : transaction.mutations()) {
            text.append('\n').append(mutation.op()).append(mutation.force()).append(mutation.upsert());
            append(mutation.subject().sql(), text);
            List.of(mutation.givenKey(), mutation.givenValues(), mutation.givenBase())
                    .forEach(part -> append(part, text));
            // Stored receipts hold digests of mutations that could have none of these, and must go on matching.
            var later = List.of(mutation.givenRefs(), mutation.givenAdd(), mutation.givenArgs());
            if (mutation.ref() != null || !later.stream().allMatch(Map::isEmpty)) {
                later.forEach(part -> append(part, text));
                append(Objects.requireNonNullElse(mutation.ref(), ""), text.append('#'));
            }
        }
        return Digests.of(text.toString());
    }

    private static void append(Map<String, String> members, StringBuilder text) {
        text.append('{');
        new TreeMap<>(members).forEach((name, value) -> append(value, append(name, text)));
    }

    private static StringBuilder append(String part, StringBuilder text) {
        return text.append(part.length()).append(':').append(part);
    }
}
