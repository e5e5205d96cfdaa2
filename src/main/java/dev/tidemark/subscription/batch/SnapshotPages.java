package dev.tidemark.subscription.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.audit.past.PastRow;
import dev.tidemark.audit.past.PastRows;
import dev.tidemark.audit.past.RowCursor;
import dev.tidemark.audit.past.RowPage;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.delivery.page.PageSize;
import dev.tidemark.feed.changes.MatchingEntries.Matching;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.shape.Projection;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.SnapshotPlace;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's rows as they were at the bookmark. Live rows would be simpler, but may be newer than the entries that
 * follow them, so that a receiver would see rows go back in time.
 */
@Singleton
public class SnapshotPages {
    private final Sealer sealer;
    private final LogStore log;
    private final PastRows pastRows;

    SnapshotPages(Sealer sealer, LogStore log, PastRows pastRows) {
        this.sealer = sealer;
        this.log = log;
        this.pastRows = pastRows;
    }

    /** The next table to load. One that is not captured now, or was not yet at the bookmark, gets a reset when it is. */
    public static Optional<Table> due(SubscriptionDefinition definition, Bookmark at, Coverage coverage) {
        SnapshotPlace place = at.snapshot();
        if (!definition.snapshots() && !place.rewound()) {
            return Optional.empty();
        }
        return coverage.tables().stream()
                .filter(table -> place.awaits(table.id())
                        && table.status() == TableStatus.CAPTURING
                        && table.startedVersion() <= at.mark().version())
                .min(Comparator.comparing((Table table) -> table.id() != place.tableId())
                        .thenComparing(Table::id));
    }

    Batch read(Table table, Matching matching, Bookmark from, Head head, PageSize size) {
        Coverage coverage = matching.coverage();
        SnapshotPlace place = from.snapshot();
        var items = new ArrayList<BatchItem>();
        List<NamedGap> gaps = List.of();
        if (table.shape().keyColumns().isEmpty()) {
            gaps = List.of(new NamedGap(table.name(), null, from.mark().committedAtText(), "no_key", List.of()));
            place = place.withLoaded(table.id());
        } else if (place.needsReset(table.id())) {
            items.add(new BatchItem(
                    entry(from.mark(), table.shape(), Op.RESET, null, null, List.of()), true, null, List.of()));
            place = place.within(table.id(), "");
        } else {
            try {
                place = addRows(table, matching, from, size, items);
            } catch (ApiException refusal) {
                // A truncate, a reset or an erased key lies ahead. Once the stream has passed it, the rows can be told.
                if (refusal.code() != ErrorCode.HISTORY_INCOMPLETE
                        || !Mark.of(sealer.awaitFresh()).isAfter(from.mark())) {
                    throw refusal;
                }
                place = place.withDeferred(table.id());
            }
        }
        var range = new Range(coverage, Gaps.NONE, from.mark(), from.mark());
        return new Batch(items, head, coverage, range, gaps, !gaps.isEmpty(), from.then(from.mark(), place), true);
    }

    private SnapshotPlace addRows(Table table, Matching matching, Bookmark from, PageSize size, List<BatchItem> items) {
        SnapshotPlace place = from.snapshot();
        RowCursor cursor = place.tableId() == table.id() && !place.cursor().isEmpty()
                ? RowCursor.read(Token.parse("cursor", place.cursor()))
                : RowCursor.start(from.mark(), true);
        Predicate<Entry> wanted = log.snapshot(matching::rows);
        RowPage page = pastRows.page(
                sealer.awaitFresh(),
                SubscriptionScopes.READER,
                table.id(),
                cursor,
                size.items(),
                size.bytes(),
                (shape, row) -> wanted.test(entry(from.mark(), shape, Op.INSERT, row.key(), row.row(), row.erased())));
        Shape present = sealer.awaitFresh()
                .catalog()
                .byId(table.id())
                .orElseThrow(History::diverged)
                .shape();
        Set<String> withheld = withheld(page.shape(), present);
        boolean keysOnly = page.shape().capture() == CaptureMode.KEYS || present.capture() == CaptureMode.KEYS;
        for (PastRow row : page.rows()) {
            byte[] values = keysOnly ? null : without(withheld, row.row());
            items.add(new BatchItem(
                    entry(from.mark(), page.shape(), Op.INSERT, row.key(), values, row.erased()),
                    true,
                    null,
                    row.unknown()));
        }
        return page.next()
                .map(next -> place.within(
                        table.id(), next.toToken(matching.coverage()).toString()))
                .orElseGet(() -> place.withLoaded(table.id()));
    }

    /** The log may still have the values of a column that has been excluded since the snapshot's moment. */
    private static Set<String> withheld(Shape then, Shape present) {
        return Projection.of(then, present).dropped().stream().map(Column::name).collect(Collectors.toSet());
    }

    private static byte[] without(Set<String> columns, byte[] row) {
        if (columns.isEmpty()) {
            return row;
        }
        var kept = new JsonBuffer(row.length);
        JsonRow.of(row).writeProjection(name -> !columns.contains(name), kept);
        return kept.toByteArray();
    }

    private static Entry entry(
            Mark at, Shape shape, Op op, byte @Nullable [] key, byte @Nullable [] row, List<String> erased) {
        UUID rowId = key == null ? null : RowId.of(shape.tableId(), key);
        byte[] erasedJson = erased.isEmpty() ? null : StoredJson.write(erased).getBytes(UTF_8);
        return new Entry(
                at.version(),
                Position.END,
                at.committedMicros(),
                shape,
                op,
                rowId,
                key,
                null,
                null,
                0,
                0,
                null,
                row,
                null,
                erasedJson,
                null,
                null,
                null,
                null);
    }
}
