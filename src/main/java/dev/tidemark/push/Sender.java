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
        return receiptIds.computeIfAbsent(transactionId, this::scoped);
    }

    UUID refId(String ref) {
        return scoped(ref);
    }

    /** The user's JWT payload, or an empty object for a key. */
    String claimsJson() {
        return StoredJson.write(caller.claims());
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

    /** Keeps one user's and client's names apart from all others'. */
    private UUID scoped(String name) {
        var text = new StringBuilder();
        List.of(caller.toString(), clientId, name).forEach(part -> append(part, text));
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
