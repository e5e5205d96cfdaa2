package dev.tidemark.push.receipt;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.rows.RowsErased;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** Forgets what receipts may no longer hold. */
@Singleton
public class ReceiptCleanup {
    /** For 30 days a device takes a missing receipt for a restore, and pushes again. The rest allows for its clock. */
    private static final int LEAST_DAYS = 60;

    private final Database database;
    private final Sealer sealer;
    private final PushConfig config;

    ReceiptCleanup(Database database, Sealer sealer, PushConfig config) {
        this.database = database;
        this.sealer = sealer;
        this.config = config;
    }

    void erase(@Observes RowsErased erasure) {
        try {
            ReceiptStore.erase(erasure.connection(), erasure.rowIds());
            for (int tableId : erasure.wholeTables()) {
                ReceiptStore.eraseTable(erasure.connection(), tableId);
            }
            RefStore.erase(erasure.connection(), erasure.rowIds());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }

    @Scheduled(every = "6h", delayed = "10m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    public void sweep() {
        var head = sealer.awaitFresh();
        var cutoff = cutoff(head.catalog(), head.checkedAt());
        inBatches(after -> database.transaction(connection -> ReceiptStore.sweep(connection, after, cutoff)));
        inBatches(after -> database.transaction(connection -> RefStore.sweep(connection, after, cutoff)));
    }

    private static void inBatches(Function<UUID, Optional<UUID>> sweepAfter) {
        var last = Optional.of(new UUID(0, 0));
        while (last.isPresent()) {
            last = sweepAfter.apply(last.get());
        }
    }

    /** A client can stay offline for as long as any table's retention and still resume, so its ids last as long. */
    private Instant cutoff(Catalog catalog, Instant now) {
        return Stream.concat(
                        Stream.of(catalog.retention()),
                        catalog.tables().stream().map(catalog::retentionOf))
                .map(retention -> retention.cutoff(now).orElse(Instant.EPOCH))
                .reduce(
                        now.minus(Duration.ofDays(Math.max(LEAST_DAYS, config.rememberDays()))),
                        (one, other) -> one.isBefore(other) ? one : other);
    }
}
