package dev.tidemark.sync.view;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who pulls what, in pages of how many items.
 *
 * @param previewClaims the claims of the user whose view an admin wants to see
 * @param onlyTableId narrows a collection to one of its tables
 * @param tokenMayLag whether the client stores its token after its rows, and so may hold rows newer than the token
 */
public record SyncRequest(
        Caller caller,
        ScopeParameters scope,
        int limit,
        @Nullable Map<String, Object> previewClaims,
        @Nullable Integer onlyTableId,
        boolean tokenMayLag) {
    public SyncRequest {
        scope.requireOneKind();
        Items.requireLimit(limit);
        if (caller.role() == Role.USER && scope.collection() == null) {
            throw new ApiException(ErrorCode.FORBIDDEN, "A user can sync only a collection.", "Add collection=NAME.");
        }
        if (previewClaims != null && caller.role() != Role.ADMIN) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN, "Only an admin may view a collection as another user.", "Leave out claims.");
        }
        if (previewClaims != null && scope.collection() == null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "claims applies only to a collection.", "Add collection=NAME.");
        }
    }

    /** For another tool's protocol. */
    public static SyncRequest ofCollection(Caller caller, String collection, int limit) {
        return new SyncRequest(caller, new ScopeParameters(List.of(), null, collection), limit, null, null, true);
    }

    /** For a protocol that follows each table by itself. */
    public static SyncRequest ofCollectionTable(Caller caller, String collection, int tableId, int limit) {
        return new SyncRequest(caller, new ScopeParameters(List.of(), null, collection), limit, null, tableId, true);
    }

    boolean wants(int tableId) {
        return onlyTableId == null || onlyTableId == tableId;
    }

    /** Whom tokens are bound to. API keys share theirs, so that replacing a key reloads nothing. */
    public String tokenOwner() {
        return caller.role() == Role.USER ? "user " + caller.name() : "key";
    }
}
