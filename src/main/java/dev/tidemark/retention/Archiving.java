package dev.tidemark.retention;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.archive.Litter;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.log.chain.Chain;
import dev.tidemark.log.tier.Archiver;
import dev.tidemark.problem.ApiException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Moves entries that are older than their table's {@code archiveAfter} to the archive. Any replica may do so. */
@Singleton
public class Archiving {
    /** @param problem why some could not be moved */
    record Outcome(long entries, @Nullable String problem) {}

    private static final Logger LOG = Logger.getLogger(Archiving.class);
    private static final List<ChronoUnit> BATCHES = List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES);
    private static final int BATCHES_PER_AGE = 5;

    private final Database database;
    private final Sealer sealer;
    private final ArchiveStore store;
    private final Archiver archiver;
    private final Litter litter;
    private final Chain chain;
    private final Reprieves reprieves;
    private final Counter archived;
    private final Counter failures;
    private volatile boolean stopping;

    Archiving(
            Database database,
            Sealer sealer,
            ArchiveStore store,
            Archiver archiver,
            Litter litter,
            Chain chain,
            Reprieves reprieves,
            MeterRegistry metrics) {
        this.database = database;
        this.sealer = sealer;
        this.store = store;
        this.archiver = archiver;
        this.litter = litter;
        this.chain = chain;
        this.reprieves = reprieves;
        archived = metrics.counter("tidemark.archived.entries");
        failures = metrics.counter("tidemark.archive.failures");
    }

    /** Moves all that is old enough, to the moment. Empty if the service has no archive. */
    Optional<Outcome> run() {
        return store.url().map(url -> archive(true));
    }

    @Scheduled(every = "10s", delayed = "10s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void runIfDue() {
        try {
            store.url().ifPresent(url -> archive(false));
        } catch (ApiException failure) {
            LOG.log(failure.code().retryable() ? Logger.Level.DEBUG : Logger.Level.ERROR, "Archiving failed.", failure);
        }
    }

    void stop(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
    }

    /** Why the last attempt of any replica failed, if it did. */
    static Optional<String> problem(Connection connection) throws SQLException {
        return Sql.first(connection, "select problem from tidemark.archive_state", row -> row.getString(1));
    }

    /** Moving each entry as it comes of age would make countless small files. So a day moves at once, or an hour or a minute. */
    static Instant endOfWholeBatch(Instant cutoff, Instant now) {
        Duration longest = Duration.between(cutoff, now).dividedBy(BATCHES_PER_AGE);
        return BATCHES.stream()
                .filter(batch -> batch.getDuration().compareTo(longest) <= 0)
                .findFirst()
                .map(cutoff::truncatedTo)
                .orElse(cutoff);
    }

    private Outcome archive(boolean asked) {
        Head head = sealer.awaitFresh();
        long entries = 0;
        String problem = null;
        for (var due : due(head, asked).entrySet()) {
            try {
                chain.catchUp(due.getValue());
                for (boolean done = false; !done && !stopping; ) {
                    var step = archiver.step(due.getKey(), due.getValue(), asked);
                    archived.increment((double) step.entries());
                    entries += step.entries();
                    done = step.done();
                }
            } catch (RuntimeException | OutOfMemoryError failure) {
                // One table's trouble must not keep the others in the database.
                problem = describe(failure);
            }
        }
        try {
            litter.clear();
        } catch (ApiException failure) {
            problem = describe(failure);
        }
        note(problem);
        return new Outcome(entries, problem);
    }

    /** What a subscription has yet to get stays, so that its delivery does not depend on the store. */
    private Map<Integer, Long> due(Head head, boolean exactly) {
        Instant now = head.checkedAt();
        var before = new LinkedHashMap<Integer, Instant>();
        for (Table table : head.catalog().tables()) {
            head.catalog()
                    .archiveAfterOf(table)
                    .cutoff(now)
                    .ifPresent(at -> before.put(table.id(), exactly ? at : endOfWholeBatch(at, now)));
        }
        if (before.isEmpty()) {
            return Map.of();
        }
        Reprieve reprieve = reprieves.at(head);
        before.replaceAll(reprieve::limit);
        return archiver.due(before, head.version());
    }

    private String describe(Throwable failure) {
        failures.increment();
        if (failure instanceof ApiException) {
            return String.valueOf(failure.getMessage());
        }
        LOG.error("Archiving failed.", failure);
        return "Archiving failed. The service's log has the cause.";
    }

    private void note(@Nullable String problem) {
        int changed = database.autoCommit(connection -> Sql.update(connection, """
                update tidemark.archive_state set problem = ?::text
                 where id in (select id from tidemark.archive_state where problem is distinct from ?::text for update skip locked)""", problem, problem));
        if (changed > 0 && problem != null) {
            LOG.warnf("Entries stay in the database for now. %s", problem);
        }
    }
}
