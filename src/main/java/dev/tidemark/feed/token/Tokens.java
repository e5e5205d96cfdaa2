package dev.tidemark.feed.token;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Identifier;
import dev.tidemark.feed.listing.Listings.View;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.feed.listing.Scopes;
import dev.tidemark.feed.token.TokenResource.Relation;
import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Times;
import dev.tidemark.log.count.TransactionStore;
import dev.tidemark.log.read.History;
import dev.tidemark.log.read.Range;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.log.token.Token;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionCache;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the token of a time, and explains a token. The methods block. */
@Singleton
class Tokens {
    private final Sealer sealer;
    private final LogStore log;
    private final Scopes scopes;
    private final CollectionCache collections;

    Tokens(Sealer sealer, LogStore log, Scopes scopes, CollectionCache collections) {
        this.sealer = sealer;
        this.log = log;
        this.scopes = scopes;
        this.collections = collections;
    }

    Mark nearest(View view, Instant time, Relation relation) {
        Instant bound = relation == Relation.AT_OR_BEFORE || relation == Relation.AFTER ? time.plusNanos(1) : time;
        return log.snapshot(connection -> {
            var history = History.of(connection, view.head());
            Mark horizon = history.horizonOf(view.coverage());
            if (relation == Relation.AT_OR_BEFORE || relation == Relation.BEFORE) {
                Mark found = history.lastBefore(bound);
                if (horizon.isAfter(found)) {
                    throw History.incomplete(horizon);
                }
                return found;
            }
            if (horizon.version() > 0 && bound.isBefore(horizon.committedAt())) {
                throw History.incomplete(horizon);
            }
            return history.firstFrom(bound)
                    .orElseThrow(() -> new ApiException(
                            ErrorCode.NOT_FOUND,
                            "Nothing has been committed since " + Times.format(time) + ".",
                            "Use relation=atOrBefore for the newest commit."));
        });
    }

    /** A version whose entries were all purged has no commit left, and stands where the one before it does. */
    Mark ofVersion(View view, long version) {
        if (version < 0 || version > view.head().version()) {
            throw new ApiException(
                    version < 0 ? ErrorCode.INVALID_REQUEST : ErrorCode.NOT_FOUND,
                    "No transaction has the version " + version + ".",
                    "Use one from 0 to " + view.head().version() + ".");
        }
        return log.snapshot(connection -> {
            Mark horizon = History.of(connection, view.head()).horizonOf(view.coverage());
            if (version < horizon.version()) {
                throw History.incomplete(horizon);
            }
            return TransactionStore.commitAtOrBefore(connection, version).orElse(Mark.ORIGIN);
        });
    }

    TokenExplanation explain(Token token, Caller caller) {
        Head head = sealer.awaitFresh();
        if (token.databaseId() != head.catalog().databaseId()) {
            return TokenExplanation.of(token, null, History.diverged());
        }
        Optional<ScopeParameters> scope = recognise(token.scope(), head);
        Coverage coverage = scopes.cover(scope.orElse(new ScopeParameters(List.of(), null, null)), head, caller)
                .join();
        Optional<ApiException> refusal = log.snapshot(connection -> {
            var history = History.of(connection, head);
            if (!history.knows(token.mark())) {
                return Optional.of(History.diverged());
            }
            return history.horizonOf(coverage).isAfter(token.mark().max(toldHorizon(token)))
                    ? Optional.of(History.expired())
                    : Optional.empty();
        });
        return TokenExplanation.of(token, scope.orElse(null), refusal.orElse(null));
    }

    private static Mark toldHorizon(Token token) {
        return token.purpose() == Token.Purpose.POSITION ? token.readPayload(Range::toldHorizon) : Mark.ORIGIN;
    }

    /** Empty if the scope is gone, or lists more tables than a token has room for. */
    private Optional<ScopeParameters> recognise(Scope scope, Head head) {
        var catalog = head.catalog();
        return switch (scope.kind()) {
            case DATABASE -> Optional.of(new ScopeParameters(List.of(), null, null));
            case SCHEMA ->
                Stream.concat(
                                catalog.schemas().keySet().stream(),
                                catalog.tables().stream()
                                        .map(table -> table.name().schema()))
                        .filter(name -> Scope.schema(name).equals(scope))
                        .findFirst()
                        .map(name -> new ScopeParameters(List.of(), Identifier.display(name), null));
            case COLLECTION ->
                collections.await(head).byName().keySet().stream()
                        .filter(name -> Scope.collection(name).equals(scope))
                        .findFirst()
                        .map(name -> new ScopeParameters(List.of(), null, name));
            case TABLES ->
                Optional.of(catalog.tables().stream()
                                .filter(table -> scope.ids().contains((long) table.id()))
                                .map(table -> table.name().toString())
                                .toList())
                        .filter(names -> !names.isEmpty())
                        .map(names -> new ScopeParameters(names, null, null));
            case MANY_TABLES -> Optional.empty();
        };
    }
}
