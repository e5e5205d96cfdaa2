package dev.tidemark.sync.view;

import dev.tidemark.auth.Role;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.listing.Scopes;
import dev.tidemark.log.Head;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.condition.Params;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** Decides what a caller gets. Every item is judged by the result, whatever the caller's token says. */
@Singleton
public class Views {
    private final Scopes scopes;
    private final CollectionCache collections;

    Views(Scopes scopes, CollectionCache collections) {
        this.scopes = scopes;
        this.collections = collections;
    }

    /** Never blocks. It is complete at once, unless something must be loaded after a change to the catalog. */
    public CompletableFuture<View> at(SyncRequest request, Head head) {
        return granted(request, head).thenApply(view -> requireCapturing(request, view, head));
    }

    /** {@link #at} for a worker thread. */
    public View await(SyncRequest request, Head head) {
        try {
            return at(request, head).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    private static View requireCapturing(SyncRequest request, View view, Head head) {
        for (var table : head.catalog().tables()) {
            if (table.status() == TableStatus.INTERRUPTED && view.reads(table.id())) {
                // A user is not told the name of a membership table.
                throw new CaptureInterrupted(
                        request.caller().role() == Role.USER
                                ? "a table that this collection needs"
                                : table.name().toString());
            }
        }
        return view;
    }

    private CompletableFuture<View> granted(SyncRequest request, Head head) {
        var caller = request.caller();
        String collection = request.scope().collection();
        if (collection == null) {
            return scopes.cover(request.scope(), head, caller).thenApply(coverage -> whole(request, coverage));
        }
        var ruled = collections
                .at(head)
                .thenApply(all -> ruled(request, all.require(collection), Grant.of(caller, head.catalog())));
        // Covering the scope refuses a key that may not read all of the collection's tables.
        return caller.role() == Role.USER
                ? ruled
                : scopes.cover(request.scope(), head, caller).thenCompose(covered -> ruled);
    }

    private static View whole(SyncRequest request, Coverage coverage) {
        boolean named = !request.scope().table().isEmpty();
        var tables = new ArrayList<TableView>();
        var withoutKey = new ArrayList<TableName>();
        for (var table : coverage.tables().stream().filter(Table::isLive).toList()) {
            if (named || !table.shape().keyColumns().isEmpty()) {
                tables.add(new TableView(table.requireKey(), null));
            } else {
                withoutKey.add(table.name());
            }
        }
        return View.of(coverage.scope(), tables, Params.NONE, withoutKey, coverage.grant()::covers);
    }

    private static View ruled(SyncRequest request, SyncCollection collection, Grant grant) {
        var caller = request.caller();
        var preview = request.previewClaims();
        var tables = collection.ruledTables().stream()
                .filter(ruled -> request.wants(ruled.table().id()))
                .map(ruled -> new TableView(ruled.table(), preview == null ? ruled.bind(caller) : ruled.bind(preview)))
                .toList();
        var params = request.params() == null ? null : askedFor(request.params(), collection);
        if (params != null) {
            tables.forEach(table -> table.bound(params));
        }
        // A user's token is that user's own, so it names only tables that the user has had.
        return View.of(
                Scope.collection(collection.name()),
                tables,
                params,
                List.of(),
                shape -> caller.role() == Role.USER || grant.covers(shape));
    }

    /**
     * Leaves out the params that no subset asks for, so that a rule can drop one which installed apps still send. If
     * another is missing as well, the name is more likely misspelt, and the device would get no rows and no reason.
     */
    private static Params askedFor(Params given, SyncCollection collection) {
        if (given.equals(Params.NONE)) {
            return given;
        }
        var asked = collection.ruledTables().stream()
                .flatMap(ruled -> ruled.rules().stream())
                .flatMap(rule -> Params.namesIn(rule.subset()).stream())
                .collect(Collectors.toCollection(TreeSet::new));
        var kept = new HashMap<>(given.byName());
        kept.keySet().retainAll(asked);
        var unknown = given.byName().keySet().stream()
                .filter(name -> !asked.contains(name))
                .sorted()
                .findFirst();
        if (unknown.isPresent()
                && kept.size() < asked.size()
                && collection.closed().isEmpty()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The collection has no param \"" + unknown.get() + "\".",
                    "Use " + String.join(", ", asked) + ".");
        }
        // Read again as it will be from the token, so that equal params stay equal.
        return Params.parse(new Params(kept).json());
    }
}
