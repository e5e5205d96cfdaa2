package dev.tidemark.rules.admin;

import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TrackingChange;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionName;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.StoredCollection;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.tracking.SecretColumns;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Saves, lists and removes collections, and keeps tracking from being changed under them. */
@Singleton
class CollectionAdmin {
    private final Database database;
    private final Sealer sealer;
    private final AdminEvents events;
    private final SecretColumns secrets;

    CollectionAdmin(Database database, Sealer sealer, AdminEvents events, SecretColumns secrets) {
        this.database = database;
        this.sealer = sealer;
        this.events = events;
        this.secrets = secrets;
    }

    CollectionDescription save(Caller admin, String name, CollectionRequest request) {
        var head = sealer.awaitFresh();
        return database.catalogTransaction(connection -> {
            lock(connection);
            var checked = check(connection, admin, head.catalog(), request);
            var stored = store(connection, admin, name, checked, head.version());
            requireGuardedMemberships(connection, checked.catalog());
            return new CollectionDescriber(connection, checked.catalog()).describe(stored);
        });
    }

    /** Two collections that are each safe could together let users grant themselves access. */
    static void lock(Connection connection) throws SQLException {
        Sql.execute(connection, "lock table tidemark.collection in exclusive mode");
    }

    /**
     * A request that can be stored.
     *
     * @param capturing the tables whose secret columns it names, as they will be
     * @param catalog with those tables
     */
    record Checked(CollectionRequest request, List<Rule> rules, List<Table> capturing, Catalog catalog) {}

    /** Also has the secret columns that it names captured, if the transaction commits. */
    Checked check(Connection connection, Caller admin, Catalog before, CollectionRequest request) throws SQLException {
        var reader = new RuleReader(before, new ColumnFacts(connection));
        var asked = reader.read(request);
        var problems = PushGrants.problems(connection, request.runAs(), request.givenFunctions());
        if (!problems.isEmpty()) {
            throw new MissingNameException(ErrorCode.CONFLICT, problems.get(0), "", null);
        }
        var capturing = new ArrayList<Table>();
        for (var named : reader.secretsNamed().entrySet()) {
            capturing.add(
                    secrets.keep(connection, admin, before.byId(named.getKey()).orElseThrow(), named.getValue()));
        }
        var catalog = before.with(capturing);
        RuleReader.requireCoherent(asked, catalog);
        var rules = asked.stream()
                .map(new RuleResolver(connection, catalog)::resolve)
                .toList();
        return new Checked(request, rules, capturing, catalog);
    }

    StoredCollection store(Connection connection, Caller admin, String name, Checked checked, long version)
            throws SQLException {
        var stored = StoredCollection.named(name).orElseGet(StoredCollection::new);
        stored.name = name;
        stored.rules = StoredJson.write(checked.rules().toArray(Rule[]::new));
        stored.savedVersion = version;
        stored.runAs = checked.request().runAs();
        stored.functions = StoredJson.write(checked.request().givenFunctions());
        stored.persist();
        PlannedCollectionStore.remove(connection, name);
        events.record(connection, admin, "collection.save", name, checked.request());
        CatalogStore.announceChange(connection);
        return stored;
    }

    List<CollectionDescription> list() {
        var catalog = sealer.awaitFresh().catalog();
        return database.catalogTransaction(connection -> {
            var describer = new CollectionDescriber(connection, catalog);
            var descriptions = new ArrayList<CollectionDescription>();
            for (var stored : all()) {
                descriptions.add(describer.describe(stored));
            }
            return descriptions;
        });
    }

    CollectionDescription describe(String name) {
        var catalog = sealer.awaitFresh().catalog();
        return database.catalogTransaction(connection -> new CollectionDescriber(connection, catalog)
                .describe(StoredCollection.named(name).orElseThrow(() -> CollectionName.notFound(name))));
    }

    void delete(Caller admin, String name) {
        if (!database.catalogTransaction(connection -> delete(connection, admin, name))) {
            throw CollectionName.notFound(name);
        }
    }

    /** False if there was none, saved or planned. */
    boolean delete(Connection connection, Caller admin, String name) throws SQLException {
        lock(connection);
        if (StoredCollection.delete("name", name) + PlannedCollectionStore.remove(connection, name) == 0) {
            return false;
        }
        events.record(connection, admin, "collection.delete", name, null);
        CatalogStore.announceChange(connection);
        return true;
    }

    void veto(@Observes TrackingChange change) {
        // A dropped table has closed its rules already.
        if (!change.table().isLive()) {
            return;
        }
        for (var collection : all()) {
            if (collection.readRules(change.connection(), change.catalog()).stream()
                    .anyMatch(rule -> breaks(change, rule))) {
                throw new ApiException(
                        ErrorCode.CONFLICT,
                        "The collection " + collection.name + " needs "
                                + change.table().name()
                                + " tracked, with the values of the columns that its rules test.",
                        "Change or delete the collection first.");
            }
        }
    }

    private static boolean breaks(TrackingChange change, Rule rule) {
        var shape = change.table().shape();
        var options = change.options();
        var tested = rule.testedColumnIds(shape.tableId()).toList();
        if (options == null) {
            return rule.tableId() == shape.tableId() || !tested.isEmpty();
        }
        return (!tested.isEmpty() && options.captureOrDefault() != CaptureMode.ROWS)
                || tested.stream()
                        .flatMap(id -> shape.columnById(id).stream())
                        .anyMatch(column -> !(options.captures(column.name())
                                || shape.keyColumns().contains(column)));
    }

    static void requireGuardedMemberships(Connection connection, Catalog catalog) {
        var collections = all();
        var membershipTables = collections.stream()
                .flatMap(collection -> collection.readRules(connection, catalog).stream())
                .flatMap(Rule::accessMemberships)
                .map(Membership::tableId)
                .collect(Collectors.toSet());
        for (var collection : collections) {
            for (Rule rule : collection.readRules(connection, catalog)) {
                if (membershipTables.contains(rule.tableId())
                        && !rule.write().isEmpty()
                        && (rule.writeColumnIds() == null
                                || rule.write().stream().anyMatch(op -> rule.writeWhere(op) == null))) {
                    throw new ApiException(
                            ErrorCode.CONFLICT,
                            "A rule reads "
                                    + catalog.byId(rule.tableId()).orElseThrow().name()
                                    + " for membership, and the collection " + collection.name
                                    + " lets users write it, so they could grant themselves access.",
                            "State writeColumns for it there, and writeWhere for each operation, or remove its 'write'.");
                }
            }
        }
    }

    static List<StoredCollection> all() {
        return StoredCollection.list("order by name");
    }
}
