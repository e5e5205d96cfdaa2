package dev.tidemark.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.retention.DatabaseRetention;
import dev.tidemark.rules.admin.DeclaredCollections;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.tracking.DeclaredTracking;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes what is set up as a document. */
@Singleton
class SetUp {
    private final DeclaredCollections collections;
    private final DatabaseRetention retention;
    private final ObjectMapper json;

    SetUp(DeclaredCollections collections, DatabaseRetention retention, ObjectMapper json) {
        this.collections = collections;
        this.retention = retention;
        this.json = json;
    }

    /** As the connection's transaction sees it. */
    ObjectNode describe(Connection connection, Catalog catalog, Map<String, SubscriptionDefinition> subscriptions)
            throws SQLException {
        ObjectNode document = json.valueToTree(retention.get());
        var tracking = DeclaredTracking.of(connection, catalog);
        document.set(ConfigDocument.SCHEMAS, section(tracking.schemas(), Identifier::display, json::valueToTree));
        document.set(
                ConfigDocument.TABLES,
                section(
                        tracking.tables(),
                        TableName::toString,
                        options -> options.<JsonNode>map(json::valueToTree).orElse(BooleanNode.FALSE)));
        document.set(
                ConfigDocument.COLLECTIONS,
                section(collections.all(connection, catalog), name -> name, json::valueToTree));
        document.set(ConfigDocument.SUBSCRIPTIONS, section(subscriptions, name -> name, this::forAnyDatabase));
        return document;
    }

    /** A token means nothing to another database. */
    private JsonNode forAnyDatabase(SubscriptionDefinition definition) {
        ObjectNode members = json.valueToTree(definition);
        return definition.snapshots() ? members : members.put("start", SubscriptionDefinition.NOW);
    }

    private <N, B> ObjectNode section(Map<N, B> entries, Function<N, String> spell, Function<B, JsonNode> write) {
        var byName = new TreeMap<String, JsonNode>();
        entries.forEach((name, body) -> byName.put(spell.apply(name), write.apply(body)));
        return json.createObjectNode().setAll(byName);
    }
}
