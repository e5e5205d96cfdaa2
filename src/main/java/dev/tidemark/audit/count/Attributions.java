package dev.tidemark.audit.count;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.db.TableName;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.gap.GapStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.RangeRequest;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Counts the changes without an actor. A span of time could hold any number, so it takes the newest few thousand. */
@Singleton
public class Attributions {
    private record Source(TableName table, @Nullable String dbUser) {}

    private static final int MAX_CHANGES = 5000;
    private static final long MAX_BYTES = 32 << 20;

    private final LogStore log;
    private final GapStore gaps;

    Attributions(LogStore log, GapStore gaps) {
        this.log = log;
        this.gaps = gaps;
    }

    public Attribution read(Head head, Coverage coverage, RangeRequest request) {
        return log.snapshot(connection -> {
            var range = request.resolve(History.of(connection, head), coverage, gaps.in(connection, head));
            var newest = LogQuery.within(
                            coverage,
                            range.keptAfter().position(),
                            range.until().position())
                    .newestFirst();
            // The console asks without a range on its first screen, which must not wait for the archive.
            if (!request.hasStart() && !request.hasEnd()) {
                newest = newest.inDatabase();
            }
            var unnamed = new LinkedHashMap<Source, Integer>();
            int changes = 0;
            long bytes = 0;
            Instant from = null;
            try (var entries = log.open(connection, newest.expecting(MAX_CHANGES))) {
                for (Entry entry = entries.next();
                        entry != null && changes < MAX_CHANGES && bytes < MAX_BYTES;
                        entry = entries.next()) {
                    bytes += entry.size();
                    if (entry.op().changesOneRow() && range.keeps(entry) && coverage.shows(entry)) {
                        changes++;
                        from = entry.mark().committedAt();
                        if (entry.actor() == null && !entry.erasedNames().contains("$actor")) {
                            unnamed.merge(sourceOf(entry), 1, Integer::sum);
                        }
                    }
                }
            }
            var writers = unnamed.entrySet().stream()
                    .map(each -> new Attribution.UnnamedWriter(
                            each.getKey().table(), each.getKey().dbUser(), each.getValue()))
                    .sorted(Comparator.comparingInt(Attribution.UnnamedWriter::changes)
                            .reversed())
                    .toList();
            return new Attribution(
                    changes,
                    writers.stream()
                            .mapToInt(Attribution.UnnamedWriter::changes)
                            .sum(),
                    from,
                    writers);
        });
    }

    private static Source sourceOf(Entry entry) {
        return new Source(entry.shape().name(), entry.dbUser() == null ? null : new String(entry.dbUser(), UTF_8));
    }
}
