package dev.tidemark.feed;

import dev.tidemark.auth.Caller;
import dev.tidemark.log.Coverage;
import dev.tidemark.log.Head;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import jakarta.inject.Singleton;

/** Finds the tables that a request's scope stands for. */
@Singleton
public class Scopes {
    public Coverage cover(ScopeParameters scope, Head head, Caller caller) {
        if (scope.requireOneKind().collection() != null) {
            throw new ApiException(ErrorCode.NOT_FOUND, "No collection has this name.", "Check it against GET /v1/collections.");
        }
        return scope.cover(head.catalog(), caller);
    }
}
