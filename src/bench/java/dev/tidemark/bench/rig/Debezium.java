package dev.tidemark.bench.rig;

import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Timing;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Debezium's embedded engine on one table, in its fastest form: records reach the callback as objects, with no JSON and
 * no network. It runs only during its own turn, so it never has to read past Tidemark's WAL.
 */
public final class Debezium implements AutoCloseable {
    /** The shortest that it accepts, and so its best for latency. */
    public static final int SHORTEST_POLL_MILLIS = 1;

    private static final AtomicInteger SLOTS = new AtomicInteger();
    private static final String SETTINGS = """
            name=%1$s
            topic.prefix=%1$s
            slot.name=%1$s
            slot.drop.on.stop=true
            connector.class=io.debezium.connector.postgresql.PostgresConnector
            plugin.name=pgoutput
            publication.name=%2$s
            publication.autocreate.mode=filtered
            table.include.list=public.%2$s
            snapshot.mode=no_data
            offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
            database.hostname=127.0.0.1
            database.port=%3$d
            database.user=bench
            database.password=%4$s
            database.dbname=%5$s
            poll.interval.ms=%6$d
            max.batch.size=8192
            max.queue.size=65536
            record.processing.threads=1
            """;

    private final String slot = "debezium_" + SLOTS.incrementAndGet();
    private final Session sql;
    private final Consumer<SourceRecord> sink;
    private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
    private volatile boolean streaming;

    public Debezium(Postgres postgres, Session sql, String table, Arrivals arrivals, int pollMillis) throws Exception {
        this(postgres, sql, table, pollMillis, Map.of(), record -> arrivals.add(idOf(record), System.nanoTime()));
    }

    /** Returns once changes flow. It finds that out with a row whose id is 0, which it does not report. */
    public Debezium(
            Postgres postgres,
            Session sql,
            String table,
            int pollMillis,
            Map<String, String> options,
            Consumer<SourceRecord> sink)
            throws Exception {
        this.sql = sql;
        this.sink = sink;
        var settings = new Properties();
        settings.load(new StringReader(SETTINGS.formatted(
                slot, table, postgres.port, postgres.password, sql.connection().getCatalog(), pollMillis)));
        settings.putAll(options);
        engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(settings)
                .notifying(this::receive)
                .build();
        new Thread(engine, slot).start();
        Check.eventually("Debezium", () -> {
            sql.run("insert into " + table + " (id) values (0) on conflict (id) do update set id = 0");
            return streaming;
        });
    }

    /** Builds a backlog while the WAL sender is suspended, and gives the time at which it was resumed. */
    public long pausedDuring(Timing.Action writes) throws Exception {
        long sender = sql.number("select active_pid from pg_replication_slots where slot_name = '" + slot + "'");
        Programs.signal("STOP", sender);
        try {
            writes.run();
        } finally {
            Programs.signal("CONT", sender);
        }
        return System.nanoTime();
    }

    @Override
    public void close() throws IOException, SQLException {
        engine.close();
        Check.count("replication slots left", 0, sql.number("select count(*) from pg_replication_slots where active"));
    }

    /** A truncate has no key. */
    private static long idOf(SourceRecord record) {
        return record.key() instanceof Struct key ? key.getInt64("id") : -1;
    }

    private void receive(
            List<RecordChangeEvent<SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        for (var event : batch) {
            if (idOf(event.record()) == 0) {
                streaming = true;
            } else {
                sink.accept(event.record());
            }
        }
        if (!batch.isEmpty()) {
            committer.markProcessed(batch.get(batch.size() - 1));
        }
        committer.markBatchFinished();
    }
}
