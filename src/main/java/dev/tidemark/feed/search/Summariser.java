package dev.tidemark.feed.search;

import dev.tidemark.db.Database;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.search.Summary;
import dev.tidemark.log.search.SummaryStore;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;

/**
 * Makes a table's summaries in the background, once a search has had to do without them. Making them for every table as
 * it is written would cost all users processor time and WAL for what few tables are ever asked.
 */
@Singleton
public class Summariser {
    private static final Logger LOG = Logger.getLogger(Summariser.class);
    private static final Position END_OF_LOG = Position.endOf(Long.MAX_VALUE);

    /** A step holds a turn, and keeps erasures and purges waiting. */
    private static final int BLOCKS_PER_STEP = 32;

    private final Set<Integer> due = ConcurrentHashMap.newKeySet();
    private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "tidemark-summaries");
        thread.setDaemon(true);
        return thread;
    });

    private final Database database;
    private final LogStore log;
    private final SearchTurns turns;

    Summariser(Database database, LogStore log, SearchTurns turns) {
        this.database = database;
        this.log = log;
        this.turns = turns;
    }

    /** Never blocks. After a failure, the next search asks again. */
    void request(int tableId) {
        if (!worker.isShutdown() && due.add(tableId)) {
            worker.execute(() -> {
                try {
                    catchUp(tableId);
                } catch (ApiException failure) {
                    LOG.log(
                            failure.code().retryable() ? Logger.Level.DEBUG : Logger.Level.WARN,
                            "Entries were not summarised.",
                            failure);
                } finally {
                    due.remove(tableId);
                }
            });
        }
    }

    void stop(@Observes ShutdownDelayInitiatedEvent event) {
        worker.shutdownNow();
    }

    /** Blocks. */
    void catchUp(int tableId) {
        Optional<Position> reached = Optional.of(Position.ORIGIN);
        while (reached.isPresent() && !worker.isShutdown()) {
            Position from = reached.get();
            reached = turns.take(() -> database.transaction(connection -> step(connection, tableId, from)));
        }
    }

    /** Returns how far it got, or empty if less than a block is left. */
    private Optional<Position> step(Connection connection, int tableId, Position from) throws SQLException {
        LogStore.useIndexes(connection);
        var hole = SummaryStore.lockNextHole(connection, tableId, from);
        Position end = Objects.requireNonNullElse(hole.until(), END_OF_LOG);
        var block = new BlockSummary(hole.after());
        int blocks = 0;
        try (var entries = log.open(connection, LogQuery.of(List.of(tableId), hole.after(), end))) {
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                if (!block.hasRoomFor(entry)) {
                    Summary summary = block.drain();
                    SummaryStore.add(connection, summary);
                    if (++blocks == BLOCKS_PER_STEP) {
                        return Optional.of(summary.until());
                    }
                }
                block.add(entry);
            }
        }
        if (hole.until() != null && !block.isEmpty()) {
            SummaryStore.add(connection, block.drain(end));
        }
        return Optional.ofNullable(hole.until());
    }
}
