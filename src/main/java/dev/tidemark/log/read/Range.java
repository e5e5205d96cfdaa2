package dev.tidemark.log.read;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A checked stretch of a scope's log, with its gaps: the entries after one mark, up to and including another.
 *
 * <p>A range may begin in one table's purged history, to give all that the others have kept. A plain token from there
 * would count as expired. So its tokens also carry the horizon that the reader was told of, and expire only when a
 * later purge passes that.
 */
public final class Range {
    private final Coverage coverage;
    private final Gaps all;
    private final Mark after;
    private final Mark until;
    private final List<Gap> gaps;
    private final Map<Integer, Mark> horizons;
    private final Mark horizon;

    public Range(Coverage coverage, Gaps all, Mark after, Mark until) {
        this(coverage, all, after, until, until.position());
    }

    /** @param reach how far gaps count, which may be past the last commit: see {@link RangeRequest} */
    Range(Coverage coverage, Gaps all, Mark after, Mark until, Position reach) {
        this.coverage = coverage;
        this.all = all;
        this.after = after;
        this.until = until;
        gaps = all.in(coverage, after, reach);
        horizons = gaps.isEmpty()
                ? Map.of()
                : gaps.stream()
                        .filter(Gap::isGone)
                        .collect(Collectors.toMap(Gap::tableId, gap -> Objects.requireNonNull(gap.until()), Mark::max));
        horizon = horizons.isEmpty() ? Mark.ORIGIN : horizons.values().stream().reduce(Mark.ORIGIN, Mark::max);
    }

    /** The horizon that a token or cursor carries at the end of its payload, or the origin. */
    public static Mark toldHorizon(ByteBuffer rest) {
        return rest.hasRemaining() ? Mark.read(rest) : Mark.ORIGIN;
    }

    public Mark after() {
        return after;
    }

    public Mark until() {
        return until;
    }

    public List<Gap> gaps() {
        return gaps;
    }

    public List<NamedGap> namedGaps() {
        return NamedGap.of(gaps, coverage);
    }

    /** The newest entry that was purged from any table after the range's start, or the origin. */
    public Mark horizon() {
        return horizon;
    }

    public Mark horizonOf(int tableId) {
        return horizons.getOrDefault(tableId, Mark.ORIGIN);
    }

    /** Where a scan may start: up to here, all tables' entries are purged. */
    public Mark keptAfter() {
        return horizons.isEmpty() ? after : after.max(all.keptAfter(coverage));
    }

    /** False for an entry that a purge has yet to delete, and for the ddl entries that it leaves among them. */
    public boolean keeps(Entry entry) {
        return entry.version() > horizon.version() || entry.mark().isAfter(horizonOf(entry.tableId()));
    }

    /** Throws {@code token_expired} if a purge has taken more of the range than its reader was told of. */
    public Range requireKept(Mark toldHorizon) {
        if (horizon.isAfter(toldHorizon)) {
            throw gone(ErrorCode.TOKEN_EXPIRED);
        }
        return this;
    }

    /** The 410 for a reader that needs what lies before the horizon. The code is that of a token or of a time. */
    public ApiException gone(ErrorCode code) {
        if (gaps.stream().anyMatch(gap -> gap.is(Gap.ARCHIVED) && horizon.equals(gap.until()))) {
            return History.archived(code, horizon);
        }
        return code == ErrorCode.TOKEN_EXPIRED ? History.expired() : History.incomplete(horizon);
    }

    /** The rest of the range. */
    public Range from(Mark reached) {
        return new Range(coverage, all, reached, until);
    }

    /** A token that resumes after the mark. */
    public Token token(Mark mark) {
        Token plain = coverage.token(mark);
        return horizon.isAfter(mark) ? plain.with(Token.Purpose.POSITION, horizon) : plain;
    }

    /** A cursor at the mark. Its payload is the further marks, and then what {@link #toldHorizon} reads. */
    public Token cursor(Token.Purpose purpose, Mark mark, Mark... further) {
        var told = Stream.of(horizon).filter(any -> !horizons.isEmpty());
        return coverage.token(mark)
                .with(purpose, Stream.concat(Arrays.stream(further), told).toArray(Mark[]::new));
    }
}
