package dev.tidemark.subscription.kafka;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tidemark.catalog.Shape;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.subscription.batch.Batch;
import dev.tidemark.subscription.batch.BatchItem;
import dev.tidemark.subscription.definition.KafkaTarget;
import dev.tidemark.subscription.definition.OutletSecrets;
import dev.tidemark.subscription.outlet.Outlet;
import dev.tidemark.value.json.JsonBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes row changes to a topic for each table, as Debezium does, and all other entries to one topic of events. */
public final class KafkaOutlet implements Outlet {
    private static final PageSize PAGE = new PageSize(5000, 2 << 20);
    private static final int SHAPES_KEPT = 100;

    private final KafkaTarget target;
    private final KafkaProducer<byte[], byte[]> producer;
    private final LoadingCache<Shape, DebeziumTable> tables;
    private final JsonBuffer buffer = new JsonBuffer();

    public KafkaOutlet(KafkaTarget target, OutletSecrets secrets, String database) {
        this.target = target;
        producer = KafkaClients.producer(target, secrets);
        tables = Caffeine.newBuilder()
                .maximumSize(SHAPES_KEPT)
                .build(shape -> new DebeziumTable(target, database, shape));
    }

    @Override
    public PageSize pageSize() {
        return PAGE;
    }

    @Override
    public CompletableFuture<?> send(Batch batch) {
        var page = new SentPage();
        for (int i = 0; i < batch.items().size() && !page.done.isDone(); i++) {
            recordsOf(batch.items().get(i), batch).forEach(page::add);
        }
        page.arrived(null);
        return page.done;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private List<ProducerRecord<byte[], byte[]>> recordsOf(BatchItem item, Batch batch) {
        Entry entry = item.entry();
        byte[] id = drain(item.writeId(batch.end().run(), buffer));
        if (!entry.op().changesOneRow() && entry.op() != Op.TRUNCATE) {
            batch.write(item, buffer);
            return List.of(
                    record(target.topicPrefix() + ".events", entry.shape().nameJson(), drain(buffer), id));
        }
        DebeziumTable table = tables.get(entry.shape());
        byte[] key = entry.key() == null ? null : drain(table.writeKey(entry.key(), buffer));
        var change = record(table.topic(), key, drain(table.writeEnvelope(item, id, buffer)), id);
        if (entry.previousKey() != null) {
            change.headers().add("__debezium.oldkey", drain(table.writeKey(entry.previousKey(), buffer)));
        }
        if (entry.op() != Op.DELETE || key == null) {
            return List.of(change);
        }
        var deleteAndTombstone = List.of(change, record(table.topic(), key, null, id));
        if (item.newKey() != null) {
            byte[] newKey = drain(table.writeKey(item.newKey(), buffer));
            deleteAndTombstone.forEach(record -> record.headers().add("__debezium.newkey", newKey));
        }
        return deleteAndTombstone;
    }

    private static ProducerRecord<byte[], byte[]> record(
            String topic, byte @Nullable [] key, byte @Nullable [] value, byte[] id) {
        var record = new ProducerRecord<>(topic, key, value);
        record.headers().add("tidemark-id", id);
        return record;
    }

    private static byte[] drain(JsonBuffer written) {
        byte[] bytes = written.toByteArray();
        written.clear();
        return bytes;
    }

    /** Counts a page's records until the broker has them all. */
    private final class SentPage {
        final CompletableFuture<Boolean> done = new CompletableFuture<>();

        /** One more while records are being added. */
        private final AtomicInteger open = new AtomicInteger(1);

        void add(ProducerRecord<byte[], byte[]> record) {
            open.incrementAndGet();
            try {
                var unused = producer.send(record, (written, failure) -> arrived(failure));
            } catch (KafkaException | IllegalStateException failure) {
                arrived(failure);
            }
        }

        /** Left open after a failure, the producer would go on with later records, past the one that failed. */
        void arrived(@Nullable Exception failure) {
            if (failure != null && done.completeExceptionally(KafkaClients.explain(failure))) {
                close();
            } else if (open.decrementAndGet() == 0) {
                done.complete(true);
            }
        }
    }
}
