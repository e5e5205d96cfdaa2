package dev.tidemark.config;

import dev.tidemark.auth.Caller;
import dev.tidemark.config.ConfigDocument.Part;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.subscription.Subscriptions;
import dev.tidemark.subscription.Subscriptions.Prepared;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A document's subscriptions. They are checked before any transaction begins, since that can mean waiting for a broker. */
record SubscriptionChanges(
        Subscriptions subscriptions,
        Map<String, SubscriptionDefinition> before,
        Map<String, SubscriptionDefinition> after,
        Map<DocumentPath, Prepared> saved) {
    static SubscriptionChanges of(
            Subscriptions subscriptions, Head head, List<Part<String, SubscriptionDefinition>> parts) {
        var before = subscriptions.definitions(head);
        var changes = new SubscriptionChanges(subscriptions, before, new HashMap<>(before), new LinkedHashMap<>());
        for (var part : parts) {
            try {
                part.body()
                        .ifPresentOrElse(
                                definition -> changes.add(head, part, changes.keepingMaxLag(part, definition)),
                                () -> changes.after.remove(part.name()));
            } catch (ApiException refusal) {
                throw part.typedAt().blame(refusal);
            }
        }
        return changes;
    }

    /** Falling back to the default, as in a PUT, would let unsent entries be purged because something was left out. */
    private SubscriptionDefinition keepingMaxLag(
            Part<String, SubscriptionDefinition> part, SubscriptionDefinition asked) {
        SubscriptionDefinition present = before.get(part.name());
        if (present == null || part.json().has("maxLag")) {
            return asked;
        }
        return new SubscriptionDefinition(
                asked.tables(),
                asked.schema(),
                asked.collection(),
                asked.op(),
                asked.column(),
                asked.actor(),
                asked.key(),
                asked.related(),
                asked.where(),
                asked.search(),
                asked.context(),
                asked.dbUser(),
                asked.start(),
                present.maxLag(),
                asked.webhook(),
                asked.kafka());
    }

    private void add(Head head, Part<String, SubscriptionDefinition> part, SubscriptionDefinition definition) {
        Prepared prepared = subscriptions.prepare(head, part.name(), definition, true);
        if (prepared.changes()) {
            after.put(part.name(), definition);
            saved.put(part.typedAt(), prepared);
        }
    }

    void store(Connection connection, Caller caller) throws SQLException {
        for (String name : before.keySet()) {
            if (!after.containsKey(name)) {
                subscriptions.delete(connection, caller, name);
            }
        }
        for (var change : saved.entrySet()) {
            change.getKey().run(() -> subscriptions.save(connection, caller, change.getValue()));
        }
    }
}
