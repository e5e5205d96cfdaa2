package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Database;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.PushRequest;
import dev.tidemark.push.message.PushResponse;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.message.ReceiptsRequest;
import dev.tidemark.push.message.ReceiptsResponse;
import dev.tidemark.push.receipt.ReceiptStore;
import dev.tidemark.rows.DatabaseDefaults;
import dev.tidemark.rules.CollectionCache;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Applies offline work. A caller that needs all or nothing sends one transaction. */
@Singleton
public class Pusher {
    private final Database database;
    private final Sealer sealer;
    private final CollectionCache collections;
    private final Shapes shapes;
    private final DatabaseDefaults defaults;
    private final MeterRegistry metrics;

    Pusher(
            Database database,
            Sealer sealer,
            CollectionCache collections,
            Shapes shapes,
            DatabaseDefaults defaults,
            MeterRegistry metrics) {
        this.database = database;
        this.sealer = sealer;
        this.collections = collections;
        this.shapes = shapes;
        this.defaults = defaults;
        this.metrics = metrics;
    }

    /** Blocks. If it throws, some transactions may have applied; sending the same request again is always safe. */
    public PushResponse push(Caller caller, PushRequest request) {
        var collection = collections.await(sealer.awaitFresh()).require(request.collection());
        var client = new ClientScope(caller, request.clientId());
        var sender = new Sender(client, collection);
        var answer = database.autoCommit(connection -> new PushResponse(
                new PushRun(connection, sender, shapes, defaults.read(connection)).apply(request.transactions()),
                client.keepKey(connection)));
        var results = confirm(sender, answer.results());
        results.stream()
                .collect(Collectors.groupingBy(PushResult::status, Collectors.counting()))
                .forEach((status, count) -> metrics.counter(
                                "tidemark.push.transactions",
                                "status",
                                status.name().toLowerCase(Locale.ROOT))
                        .increment(count.doubleValue()));
        return new PushResponse(results, answer.keepKey());
    }

    ReceiptsResponse receipts(Caller caller, ReceiptsRequest request) {
        var client = new ClientScope(caller, request.clientId());
        return database.autoCommit(connection -> {
            var found = ReceiptStore.find(
                    connection, request.ids().stream().map(client::idOf).toList());
            var applied = request.ids().stream().filter(id -> found.containsKey(client.idOf(id)));
            return new ReceiptsResponse(applied.toList(), client.keepKey(connection));
        });
    }

    /**
     * The transactions committed without waiting for the disk. Giving their receipts a version is one commit that does
     * wait, and so makes them all durable. A receipt that is gone by then was lost in a crash, with its transaction.
     */
    private List<PushResult> confirm(Sender sender, List<PushResult> results) {
        var unconfirmed = results.stream()
                .filter(Pusher::lacksVersion)
                .map(result -> sender.receiptId(result.id()))
                .collect(Collectors.toSet());
        if (unconfirmed.isEmpty()) {
            return results;
        }
        long version = sealer.awaitFresh().version();
        var versions = database.autoCommit(connection -> ReceiptStore.confirm(connection, unconfirmed, version));
        if (versions.size() < unconfirmed.size()) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE, "The database restarted during the push.", "Send the same push again.");
        }
        return results.stream()
                .map(result -> lacksVersion(result) ? result.at(versions.get(sender.receiptId(result.id()))) : result)
                .toList();
    }

    private static boolean lacksVersion(PushResult result) {
        return result.status() == PushResult.PushStatus.APPLIED && result.version() == null;
    }
}
