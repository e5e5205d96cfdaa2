package dev.tidemark.subscription.courier;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.subscription.batch.BatchReader;
import dev.tidemark.subscription.kafka.KafkaOutlet;
import dev.tidemark.subscription.outlet.Outlet;
import dev.tidemark.subscription.outlet.WebhookOutlet;
import dev.tidemark.subscription.state.ProgressStore;
import dev.tidemark.subscription.state.Subscription;
import dev.tidemark.tail.Waiters;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.util.Objects;

/** What all couriers work with. */
@Singleton
record CourierTools(
        Sealer sealer,
        Database database,
        BatchReader reader,
        ProgressStore progress,
        Waiters waiters,
        CourierMemory memory,
        Vertx vertx,
        MeterRegistry metrics) {

    Outlet open(Subscription subscription, int attempt) {
        var definition = subscription.definition();
        if (definition.webhook() != null) {
            return new WebhookOutlet(vertx, subscription.name(), definition.webhook(), subscription.secrets(), attempt);
        }
        return new KafkaOutlet(
                Objects.requireNonNull(definition.kafka()),
                subscription.secrets(),
                database.autoCommit(Connection::getCatalog));
    }
}
