package dev.tidemark.log.gap;

import dev.tidemark.catalog.Table;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Departure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every table's gaps, as one snapshot of the log tells them. Immutable. */
public final class Gaps {
    /** For entries that are never purged. */
    public static final Gaps NONE = new Gaps(-1, List.of(), List.of(), List.of());

    private static final Comparator<Gap> OLDEST_FIRST =
            Comparator.comparing((Gap gap) -> gap.after().position()).thenComparingInt(Gap::tableId);

    /** The catalog's generation in that snapshot. */
    final long generation;

    /** Open ones first, so that a reader at the end of the log looks at no others. */
    private final List<Gap> lastEndingFirst;

    private final Map<Integer, Mark> horizons = new HashMap<>();
    private final List<Departure> moves;
    private final Gaps inDatabase;

    Gaps(long generation, List<Gap> gaps, List<Gap> archived, List<Departure> moves) {
        this.generation = generation;
        this.moves = moves;
        lastEndingFirst = gaps.stream()
                .sorted(Comparator.comparing(
                        Gap::until,
                        Comparator.nullsFirst(
                                Comparator.comparing(Mark::position).reversed())))
                .toList();
        gaps.stream()
                .filter(Gap::isGone)
                .forEach(gap -> horizons.merge(gap.tableId(), Objects.requireNonNull(gap.until()), Mark::max));
        inDatabase = archived.isEmpty()
                ? this
                : new Gaps(
                        generation,
                        Stream.concat(gaps.stream(), archived.stream()).toList(),
                        List.of(),
                        moves);
    }

    /** For a reader that does not reach the archive, and so must treat it as purged. */
    public Gaps inDatabase() {
        return inDatabase;
    }

    /** The scope's gaps that lie at least partly after the mark and up to the position, oldest first. */
    public List<Gap> in(Coverage coverage, Mark after, Position until) {
        var found = new ArrayList<Gap>();
        for (Gap gap : lastEndingFirst) {
            if (!gap.endsAfter(after)) {
                break;
            }
            if (!isForgotten(gap, coverage, after)) {
                found.add(gap);
            }
        }
        if (!coverage.caller().unrestricted()) {
            addUngranted(coverage, found);
        }
        if (found.isEmpty()) {
            return List.of();
        }
        var present = coverage.tableIds();
        var inScope = present == null ? null : Set.copyOf(present);
        return found.stream()
                .flatMap(gap -> partInScope(gap, coverage, inScope))
                .filter(gap -> gap.endsAfter(after)
                        && (gap.after().version() == 0
                                || until.isAfter(gap.after().position())))
                .sorted(OLDEST_FIRST)
                .toList();
    }

    /** One table's gaps that end after the mark, but for those of single columns. */
    public List<Gap> ofWholeTable(int tableId, Mark after) {
        return lastEndingFirst.stream()
                .takeWhile(gap -> gap.endsAfter(after))
                .filter(gap -> gap.tableId() == tableId && gap.columns().isEmpty())
                .toList();
    }

    /** Nothing of the scope is kept up to here: the earliest of its tables' horizons. */
    public Mark keptAfter(Coverage coverage) {
        return Stream.concat(coverage.tables().stream().map(Table::id), coverage.departed().keySet().stream())
                .map(tableId -> horizons.getOrDefault(tableId, Mark.ORIGIN))
                .reduce(Mark::min)
                .orElse(Mark.ORIGIN);
    }

    /**
     * A table that is no longer tracked would be a gap in every poll of its schema for ever. So it leaves a scope that
     * does not name it once its history has gone.
     */
    private boolean isForgotten(Gap gap, Coverage coverage, Mark after) {
        return gap.until() == null
                && coverage.scope().isWide()
                && gap.is(ResetReason.TRACKING_STOPPED.label())
                && gap.after().equals(horizons.get(gap.tableId()))
                && !gap.after().isAfter(after);
    }

    /** Of each table, all until it last left a schema in which the caller may not read it. */
    private void addUngranted(Coverage coverage, List<Gap> found) {
        moves.stream()
                .filter(move -> !coverage.grants(move.tableId(), move.formerName()))
                .collect(Collectors.toMap(Departure::tableId, Departure::mark, Mark::max))
                .forEach((tableId, moved) ->
                        found.add(new Gap(tableId, Mark.ORIGIN, moved.previous(), Gap.NOT_GRANTED)));
    }

    private static Stream<Gap> partInScope(Gap gap, Coverage coverage, @Nullable Set<Integer> inScope) {
        var departure = coverage.departed().get(gap.tableId());
        if (departure != null) {
            return departure.mark().isAfter(gap.after()) ? Stream.of(gap.endingBy(departure.mark())) : Stream.empty();
        }
        // The snapshot may be later than the request's catalog, and know more tables.
        boolean wanted =
                inScope == null ? coverage.catalog().byId(gap.tableId()).isPresent() : inScope.contains(gap.tableId());
        return wanted ? Stream.of(gap) : Stream.empty();
    }
}
