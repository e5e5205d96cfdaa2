package dev.tidemark.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.auth.AdminEvents;
import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Table;
import dev.tidemark.config.ConfigReport.WaitingPart;
import dev.tidemark.db.Database;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.Problems;
import dev.tidemark.retention.DryRuns;
import dev.tidemark.retention.Graces;
import dev.tidemark.rules.admin.DeclaredCollections;
import dev.tidemark.subscription.Subscriptions;
import dev.tidemark.tracking.TableBusyException;
import dev.tidemark.tracking.TrackingBatch;
import dev.tidemark.tracking.TrackingBatches;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Reads and applies the whole set-up. A document is first rehearsed in a transaction that is rolled back, which finds its
 * mistakes and its differences without locking any of the users' tables. A second transaction then makes those changes.
 */
@Singleton
class Configuration {
    private static final int ATTEMPTS = 10;

    private final Database database;
    private final Sealer sealer;
    private final SetUp setUp;
    private final ConfigPass pass;
    private final TrackingBatches batches;
    private final DeclaredCollections collections;
    private final Subscriptions subscriptions;
    private final Graces graces;
    private final DryRuns dryRuns;
    private final AdminEvents events;

    Configuration(
            Database database,
            Sealer sealer,
            SetUp setUp,
            ConfigPass pass,
            TrackingBatches batches,
            DeclaredCollections collections,
            Subscriptions subscriptions,
            Graces graces,
            DryRuns dryRuns,
            AdminEvents events) {
        this.database = database;
        this.sealer = sealer;
        this.setUp = setUp;
        this.pass = pass;
        this.batches = batches;
        this.collections = collections;
        this.subscriptions = subscriptions;
        this.graces = graces;
        this.dryRuns = dryRuns;
        this.events = events;
    }

    JsonNode read() {
        Head head = sealer.awaitFresh();
        var defined = subscriptions.definitions(head);
        return database.catalogTransaction(connection -> setUp.describe(connection, head.catalog(), defined));
    }

    ConfigReport apply(Caller caller, ConfigDocument document, boolean dryRun) {
        var busy = new ArrayList<TableName>();
        for (int attempt = 1; ; attempt++) {
            try {
                return attempt(caller, document, dryRun, busy);
            } catch (ApiException refusal) {
                TableName table = Problems.cause(refusal, TableBusyException.class)
                        .map(TableBusyException::table)
                        .orElse(null);
                // The first table to be locked waited for nothing of ours, so another order would not help it.
                if (table == null || busy.indexOf(table) == 0 || attempt == ATTEMPTS) {
                    throw refusal;
                }
                busy.remove(table);
                busy.add(0, table);
            }
        }
    }

    private ConfigReport attempt(Caller caller, ConfigDocument document, boolean dryRun, List<TableName> lockFirst) {
        var outlets = SubscriptionChanges.of(subscriptions, sealer.awaitFresh(), document.subscriptions());
        ConfigReport report = rehearse(caller, document, outlets);
        if (dryRun) {
            return report;
        } else if (report.changesNothing()) {
            return report.applied();
        }
        graces.note(sealer.awaitFresh().catalog());
        if (!document.schemas().isEmpty() || !document.tables().isEmpty()) {
            batches.prepare();
        }
        database.catalogTransaction(connection -> {
            Head head = takeTurn(connection);
            pass.run(
                    connection,
                    caller,
                    head,
                    batches.open(connection, caller, head.catalog(), lockFirst),
                    document,
                    report);
            outlets.store(connection, caller);
            events.record(connection, caller, "config.apply", "database", Map.of("changes", report.changesForRecord()));
            return report;
        });
        sealer.awaitFresh();
        return report.applied();
    }

    private record Rehearsal(Catalog before, Catalog after, JsonNode from, JsonNode to, List<WaitingPart> waiting) {}

    private ConfigReport rehearse(Caller caller, ConfigDocument document, SubscriptionChanges outlets) {
        Rehearsal seen = database.rehearsal(connection -> {
            Head head = takeTurn(connection);
            JsonNode from = setUp.describe(connection, head.catalog(), outlets.before());
            TrackingBatch tracking = batches.rehearsal(connection, caller, head.catalog());
            var waiting = pass.run(connection, caller, head, tracking, document, null);
            outlets.store(connection, caller);
            JsonNode to = setUp.describe(connection, tracking.catalog(), outlets.after());
            return new Rehearsal(head.catalog(), tracking.catalog(), from, to, waiting);
        });
        Catalog before = seen.before();
        Catalog after = seen.after()
                .withRetention(Objects.requireNonNullElse(document.policy().retention(), before.retention()));
        Predicate<Table> otherRetention = table -> before.byId(table.id())
                .filter(was -> !before.retentionOf(was).equals(after.retentionOf(table)))
                .isPresent();
        return new ConfigReport(
                true,
                ConfigComparison.changes(seen.from(), seen.to()),
                liveOnlyIn(after, before),
                liveOnlyIn(before, after),
                seen.waiting(),
                ConfigComparison.unlisted(seen.to(), document),
                dryRuns.of(after, otherRetention).tables());
    }

    /** The head is asked for after the lock, so that it shows what another replica has just applied. */
    private Head takeTurn(Connection connection) throws SQLException {
        collections.lock(connection);
        return sealer.awaitFresh();
    }

    private static List<TableName> liveOnlyIn(Catalog one, Catalog other) {
        return one.tables().stream()
                .filter(table -> table.isLive()
                        && other.byId(table.id()).filter(Table::isLive).isEmpty())
                .map(Table::name)
                .sorted(Comparator.comparing(TableName::toString))
                .toList();
    }
}
