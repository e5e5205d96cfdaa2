package dev.tidemark.log.read;

import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A range as a caller gave it: {@code since} and {@code to} excluded, {@code until} and {@code from} included. */
public record RangeRequest(
        @Nullable Token since,
        @Nullable Token until,
        @Nullable Instant from,
        @Nullable Instant to) {
    public RangeRequest {
        if (from != null && to != null && from.isAfter(to)) {
            throw reversed("from", "to");
        }
    }

    public static RangeRequest parse(
            @Nullable String since, @Nullable String until, @Nullable String from, @Nullable String to) {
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
                to == null ? null : Times.parse("to", to, now));
    }

    /** The time to pass to the sealer's {@code settled}, so that the answer never changes. */
    public Instant settleUntil() {
        return to != null ? to : from != null ? from : Instant.EPOCH;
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
        return new RangeRequest(position, until, pastFrom ? null : from, to);
    }

    /** Checks the tokens, maps the times, and refuses a range that reaches into purged history. */
    public Range resolve(History history, Coverage coverage) throws SQLException {
        return resolve(history, coverage, history.horizonOf(coverage));
    }

    /** As above with a given horizon: the origin, for entries that are never purged. */
    public Range resolve(History history, Coverage coverage, Mark horizon) throws SQLException {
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
        if (horizon.isAfter(start == null ? end : start)) {
            boolean byToken = start == null ? until != null : since != null;
            throw byToken ? History.expired() : History.incomplete(horizon);
        }
        return start == null
                ? new Range(horizon.endOfVersion().min(end), end, true)
                : new Range(start, end.max(start), false);
    }

    private static Mark checked(Token token, History history, Coverage coverage) throws SQLException {
        return history.requireKnown(token.require(Token.Purpose.POSITION, coverage.scope(), coverage.catalog())
                .mark());
    }

    private static ApiException reversed(String start, String end) {
        return new ApiException(
                ErrorCode.INVALID_REQUEST,
                "The range is reversed: " + start + " lies after " + end + ".",
                "Give the earlier one as the start, also with order=desc.");
    }
}
