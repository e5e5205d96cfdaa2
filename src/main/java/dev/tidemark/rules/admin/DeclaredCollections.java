package dev.tidemark.rules.admin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.StoredCollection;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.admin.PlannedCollectionStore.Planned;
import dev.tidemark.tracking.TrackingBatch;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads and saves collections for a configuration document, in the caller's transaction. */
@Singleton
public class DeclaredCollections {
    private final CollectionAdmin admin;
    private final ObjectMapper json;

    DeclaredCollections(CollectionAdmin admin, ObjectMapper json) {
        this.admin = admin;
        this.json = json;
    }

    /** Makes other changes to collections, and other documents, wait until the caller's transaction ends. */
    public void lock(Connection connection) throws SQLException {
        CollectionAdmin.lock(connection);
    }

    /** By name. One that waits to be saved stands in place of the one that it will replace. */
    public Map<String, CollectionRequest> all(Connection connection, Catalog catalog) throws SQLException {
        var describer = new CollectionDescriber(connection, catalog);
        var requests = new TreeMap<String, CollectionRequest>();
        for (StoredCollection stored : CollectionAdmin.all()) {
            requests.put(stored.name, describer.describe(stored).toRequest());
        }
        for (Planned planned : PlannedCollectionStore.all(connection)) {
            requests.put(planned.name(), requestOf(planned));
        }
        return requests;
    }

    /** Saves into one transaction, on the tables as the batch will leave them. */
    public final class Saving {
        private final Connection connection;
        private final Caller caller;
        private final TrackingBatch tracking;
        private final long version;

        private Saving(Connection connection, Caller caller, TrackingBatch tracking, long version) {
            this.connection = connection;
            this.caller = caller;
            this.tracking = tracking;
            this.version = version;
        }

        public void delete(String name) throws SQLException {
            admin.delete(connection, caller, name);
        }

        /**
         * Saves a collection, or plans to if it names something that does not exist, and then says what.
         *
         * @param changes if not, it only keeps its secret columns captured, which a table's new options may have left out
         */
        public List<String> save(DocumentPath path, String name, CollectionRequest asked, boolean changes)
                throws SQLException {
            var request = withSavedColumns(connection, tracking.catalog(), name, asked);
            var reader = new RuleReader(tracking.catalog(), new ColumnFacts(connection));
            // One at a time, so that a rule that must wait hides no mistake in the next.
            for (int place = 0; place < request.tables().size(); place++) {
                var rule = request.tables().get(place);
                path.to("tables").to(place).run(() -> check(reader, rule));
            }
            try {
                var checked = admin.check(connection, caller, tracking.catalog(), request);
                tracking.replace(checked.capturing());
                if (changes) {
                    admin.store(connection, caller, name, checked, version);
                }
                return List.of();
            } catch (MissingNameException missing) {
                if (changes) {
                    PlannedCollectionStore.put(
                            connection,
                            new Planned(name, json.valueToTree(request).toString(), caller.name()));
                }
                TableName table = missing.table();
                return List.of(table == null ? missing.problem().detail() : "There is no table " + table + ".");
            }
        }

        public void finish() {
            CollectionAdmin.requireGuardedMemberships(connection, tracking.catalog());
        }

        private void check(RuleReader reader, CollectionRequest.TableGrant rule) throws SQLException {
            try {
                reader.read(rule);
            } catch (MissingNameException missing) {
                TableName table = missing.table();
                if (table != null && !tracking.awaits(table)) {
                    throw new ApiException(ErrorCode.CONFLICT, table + " is not tracked.", "List it under \"tables\".");
                }
            }
        }
    }

    /** The names in the rules mean the tables that have them at {@code version}, the newest of the log. */
    public Saving saving(Connection connection, Caller caller, TrackingBatch tracking, long version) {
        return new Saving(connection, caller, tracking, version);
    }

    /**
     * A rule without {@code columns} means the columns at the time of saving. A document is applied again and again, so it
     * would hand users each new column. Such a rule therefore gets none beyond those that it has.
     */
    private static CollectionRequest withSavedColumns(
            Connection connection, Catalog catalog, String name, CollectionRequest asked) {
        var saved = new ArrayList<>(StoredCollection.named(name)
                .map(stored -> stored.readRules(connection, catalog))
                .orElse(List.of()));
        var grants = new ArrayList<CollectionRequest.TableGrant>();
        for (var grant : asked.tables()) {
            Table table = catalog.find(grant.table()).orElse(null);
            Optional<Rule> same = saved.stream()
                    .filter(rule -> table != null && rule.tableId() == table.id())
                    .findFirst();
            same.ifPresent(saved::remove);
            List<Integer> columnIds = same.map(Rule::columnIds).orElse(null);
            if (grant.columns() != null || table == null || columnIds == null) {
                grants.add(grant);
            } else {
                var names = JsonNodeFactory.instance.arrayNode();
                table.shape().capturedColumns().stream()
                        .filter(column -> columnIds.contains(column.id()) && TableRule.goesUnnamed(column, table))
                        .forEach(column -> names.add(column.name()));
                grants.add(grant.withColumns(names));
            }
        }
        return new CollectionRequest(grants, asked.runAs(), asked.functions());
    }

    CollectionRequest requestOf(Planned planned) {
        try {
            return json.readValue(planned.request(), CollectionRequest.class);
        } catch (JsonProcessingException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }
}
