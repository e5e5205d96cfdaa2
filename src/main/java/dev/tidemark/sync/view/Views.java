package dev.tidemark.sync.view;

import dev.tidemark.auth.Role;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.listing.Scopes;
import dev.tidemark.log.Head;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.SyncCollection;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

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
        var ruled = collections.at(head).thenApply(all -> ruled(request, all.require(collection)));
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
        return View.of(coverage.scope(), tables, withoutKey, request.caller()::mayRead);
    }

    private static View ruled(SyncRequest request, SyncCollection collection) {
        var caller = request.caller();
        var preview = request.previewClaims();
        var tables = collection.tables().stream()
                .filter(rule -> request.wants(rule.table().id()))
                .map(rule -> new TableView(rule.table(), preview == null ? rule.bind(caller) : rule.bind(preview)))
                .toList();
        // A user's token is that user's own, so it names only tables that the user has had.
        return View.of(
                Scope.collection(collection.name()),
                tables,
                List.of(),
                name -> caller.role() == Role.USER || caller.mayRead(name));
    }
}
