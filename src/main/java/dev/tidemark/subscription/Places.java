package dev.tidemark.subscription;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.subscription.batch.StreamPages;
import dev.tidemark.subscription.batch.SubscriptionScopes;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Bookmark;
import dev.tidemark.subscription.state.SnapshotPlace;
import dev.tidemark.subscription.state.Subscription;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.regex.Pattern;

/** Reads where an admin wants a subscription to start, or to go back to. */
@Singleton
class Places {
    private static final Pattern TIME = Pattern.compile("(?i)(\\d{4}-\\d\\d-|-P).*");

    private final Sealer sealer;
    private final LogStore log;
    private final SubscriptionScopes scopes;
    private final StreamPages stream;

    Places(Sealer sealer, LogStore log, SubscriptionScopes scopes, StreamPages stream) {
        this.sealer = sealer;
        this.log = log;
        this.scopes = scopes;
        this.stream = stream;
    }

    static boolean isPresent(String place) {
        return place.equals(SubscriptionDefinition.NOW) || place.equals(SubscriptionDefinition.SNAPSHOT);
    }

    /** Checks the spelling alone. */
    static void requireReadable(String parameter, String place) {
        if (TIME.matcher(place).matches()) {
            Times.parse(parameter, place, Instant.now());
        } else if (!isPresent(place)) {
            token(parameter, place);
        }
    }

    /** Throws a 410 if entries after it are gone. */
    Mark find(String parameter, String place, Subscription subscription) {
        if (isPresent(place)) {
            return Mark.of(sealer.awaitFresh());
        }
        Instant time = TIME.matcher(place).matches() ? Times.parse(parameter, place, Instant.now()) : null;
        Head head = time == null ? sealer.awaitFresh() : sealer.awaitSettled(time);
        if (time != null && time.isAfter(head.checkedAt())) {
            throw ApiException.invalid(parameter + " lies in the future.", "Give an earlier time, or now.");
        }
        Coverage coverage = scopes.cover(subscription, head);
        Mark mark = time != null
                ? log.snapshot(connection -> History.of(connection, head).lastBefore(time))
                : markOf(token(parameter, place), coverage);
        stream.waitingSince(Bookmark.startingAt(mark, SnapshotPlace.START), head, coverage);
        return mark;
    }

    /** A token of the whole database serves any scope. */
    static Mark markOf(Token token, Coverage coverage) {
        Scope scope = token.scope().equals(Scope.DATABASE) ? Scope.DATABASE : coverage.scope();
        return token.require(Token.Purpose.POSITION, scope, coverage.catalog()).mark();
    }

    static Token token(String parameter, String place) {
        try {
            return Token.parse(parameter, place);
        } catch (ApiException damaged) {
            throw new ApiException(
                    ErrorCode.INVALID_TOKEN,
                    parameter + " is not now, snapshot, a time or a token.",
                    "Send a token exactly as it was given.");
        }
    }
}
