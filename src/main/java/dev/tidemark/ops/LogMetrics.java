package dev.tidemark.ops;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tidemark.capture.intake.IntakeTable;
import dev.tidemark.db.Database;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.FallingAsleep;
import dev.tidemark.db.Sql;
import dev.tidemark.log.count.LogSize;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The state of the intake and the log, read from the database when metrics are scraped. All replicas report alike. */
@Singleton
class LogMetrics implements MeterBinder {
    /** Each gauge but the log's size is the column of the same name in {@link #QUERY}. */
    private static final Map<String, String> GAUGES = Map.of(
            "intake.backlog", "Committed changes that wait to be sealed, counted up to a million",
            "sealing.lag.seconds", "Time since the oldest unsealed change was written, set aside or not",
            "intake.size.bytes", "The intake on disk",
            "log.size.bytes", "The log on disk, with its indexes",
            "log.version", "The newest version in the log",
            "horizon.timestamp.seconds", "Commit time of the newest entry that retention has removed");

    /** Reading a large change's time fetches all of it, so of those only one of the earliest transaction is read. */
    private static final String QUERY = """
            with waiting as (
              select xid, ctid as place, case when not %s then (change).at end as at
                from tidemark.intake limit 1000000)
            select count(*) as "intake.backlog",
                   coalesce(extract(epoch from now() - least(min(at), (
                     select (change).at from tidemark.intake
                      where ctid = (select place from waiting where at is null order by xid limit 1)), (
                     select min((select (change).at from tidemark.set_aside where queue = own.queue order by xid limit 1))
                       from tidemark.set_aside_table own))), 0)
                     as "sealing.lag.seconds",
                   pg_total_relation_size('tidemark.intake') as "intake.size.bytes",
                   (select max(version) from tidemark.commit) as "log.version",
                   (select extract(epoch from max(committed_at)) from tidemark.horizon) as "horizon.timestamp.seconds"
              from waiting
            """.formatted(IntakeTable.IS_LARGE);

    private final Database database;
    private final Sleep sleep;
    private volatile Map<String, Double> lastReadings = Map.of();

    /** One query serves all gauges of a scrape, and bounds what anonymous scrapes can cost. */
    private final LoadingCache<String, Map<String, Double>> readings =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(2)).build(this::readIfAwake);

    LogMetrics(Database database, Sleep sleep) {
        this.sleep = sleep;
        this.database = database;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        GAUGES.forEach((name, description) -> Gauge.builder(
                        "tidemark." + name, () -> readings.get(QUERY).getOrDefault(name, Double.NaN))
                .description(description)
                .register(registry));
        Gauge.builder("tidemark.database.reachable", () -> readings.get(QUERY).isEmpty() ? 0 : 1)
                .description("1 if this replica can query the database")
                .register(registry);
    }

    /** Zero if the database cannot be reached. */
    Duration sealingLag() {
        return Duration.ofMillis((long) (1000 * readings.get(QUERY).getOrDefault("sealing.lag.seconds", 0.0)));
    }

    /** Takes the readings that will be reported while the database sleeps. */
    void readOnceMore(@Observes @Priority(0) FallingAsleep event) {
        lastReadings = read(QUERY);
    }

    private Map<String, Double> readIfAwake(String query) {
        if (!sleep.isAsleep()) {
            lastReadings = read(query);
        }
        return lastReadings;
    }

    private Map<String, Double> read(String query) {
        try {
            return database.sealing(connection -> {
                var values = Sql.one(connection, query, LogMetrics::toReadings);
                values.put("log.size.bytes", (double) LogSize.onDisk(connection));
                return values;
            });
        } catch (DatabaseException unreachable) {
            return Map.of();
        }
    }

    private static Map<String, Double> toReadings(ResultSet row) throws SQLException {
        var values = new HashMap<String, Double>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.put(row.getMetaData().getColumnLabel(column), row.getDouble(column));
        }
        return values;
    }
}
