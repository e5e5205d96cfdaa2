package dev.tidemark.log.read;

import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.gap.Gaps;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A range as a caller gave it: {@code since} and {@code to} excluded, {@code until} and {@code from} included.
 *
 * @param partial what cannot be answered is to be named as a gap, and not refused
 */
public record RangeRequest(
        @Nullable Token since,
        @Nullable Token until,
        @Nullable Instant from,
        @Nullable Instant to,
        boolean partial) {
    public RangeRequest {
        if (from != null && to != null && from.isAfter(to)) {
            throw reversed("from", "to");
        }
    }

    public static RangeRequest parse(
            @Nullable String since,
            @Nullable String until,
            @Nullable String from,
            @Nullable String to,
            boolean partial) {
        var now = Instant.now();
        Token start = since == null || since.isBlank() ? null : Token.parse("since", since);
        Instant startTime = from == null ? null : Times.parse("from", from, now);
        // A later page repeats its first one's parameters. A relative start has moved on by then, and would skip
        // entries.
        boolean superseded = start != null && from != null && Times.isRelative(from);
        return new RangeRequest(
                start,
                until == null ? null : Token.parse("until", until),
                superseded ? null : startTime,
                to == null ? null : Times.parse("to", to, now),
                partial);
    }

    /** The time to pass to the sealer's {@code settled}, so that the answer never changes. */
    public Instant settleUntil() {
        return to != null ? to : from != null ? from : Instant.EPOCH;
    }

    public boolean hasStart() {
        return since != null || from != null;
    }

    public boolean hasEnd() {
        return until != null || to != null;
    }

    /** Whether commits still to come may fall into it. */
    public boolean isOpen() {
        return until == null && (to == null || to.isAfter(Instant.now()));
    }

    /** The same range, from a later position on. */
    public RangeRequest resumedAt(Token position) {
        boolean pastFrom = from != null && !position.mark().committedAt().isBefore(from);
        return new RangeRequest(position, until, pastFrom ? null : from, to, partial);
    }

    public RangeRequest asPartial() {
        return new RangeRequest(since, until, from, to, true);
    }

    /** Checks the tokens, maps the times, finds the gaps, and refuses a token or time in purged history. */
    public Range resolve(History history, Coverage coverage, Gaps gaps) throws SQLException {
        Mark start = since == null ? null : checked(since, history, coverage);
        Mark end = until == null ? Mark.of(history.head()) : checked(until, history, coverage);
        if (start != null && start.isAfter(end)) {
            throw reversed("since", "until");
        }
        if (from != null) {
            Mark beforeFrom = history.lastBefore(from);
            if (beforeFrom.version() > end.version()) {
                throw reversed("from", "until");
            }
            start = start == null ? beforeFrom : start.max(beforeFrom);
        }
        if (to != null) {
            if (since != null
                    && since.mark().version() > 0
                    && !since.mark().committedAt().isBefore(to)) {
                throw reversed("since", "to");
            }
            end = end.min(history.lastBefore(to));
        }
        Mark after = start == null ? Mark.ORIGIN : start;
        end = end.max(after);
        // A time lies somewhere between its last commit and the next, where a gap may already have begun.
        Position reach = to != null && until == null ? new Position(end.version() + 1, -1) : end.position();
        var range = new Range(coverage, gaps, after, end, reach);
        if (!partial) {
            requireKept(range);
        }
        return range;
    }

    /** With no start, the answer holds all that was committed after this. Null if nothing was purged, or with a start. */
    public @Nullable Instant completeFrom(Range range) {
        return hasStart() || range.horizon().version() == 0
                ? null
                : range.horizon().committedAt();
    }

    private void requireKept(Range range) {
        if (since != null) {
            range.requireKept(since.readPayload(Range::toldHorizon));
        } else if (from != null
                ? range.horizon().version() > 0
                : hasEnd() && range.keptAfter().isAfter(range.until())) {
            throw range.gone(from == null && until != null ? ErrorCode.TOKEN_EXPIRED : ErrorCode.HISTORY_INCOMPLETE);
        }
    }

    private static Mark checked(Token token, History history, Coverage coverage) throws SQLException {
        return history.requireKnown(token.require(Token.Purpose.POSITION, coverage.scope(), coverage.catalog())
                .mark());
    }

    private static ApiException reversed(String start, String end) {
        return ApiException.invalid(
                "The range is reversed: " + start + " lies after " + end + ".",
                "Give the earlier one as the start, also with order=desc.");
    }
}
