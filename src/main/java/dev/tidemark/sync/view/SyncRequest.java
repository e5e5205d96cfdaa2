package dev.tidemark.sync.view;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.Params;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who pulls what, in pages of how many items.
 *
 * @param previewClaims the claims of the user whose view an admin wants to see
 * @param params the values for the collection's subsets; null to keep those of the token
 * @param onlyTableId narrows a collection to one of its tables
 * @param tokenMayLag whether the client stores its token after its rows, and so may hold rows newer than the token
 * @param takesAlter whether the client can migrate its rows, and so needs fewer reloads
 */
public record SyncRequest(
        Caller caller,
        ScopeParameters scope,
        int limit,
        @Nullable Map<String, Object> previewClaims,
        @Nullable Params params,
        @Nullable Integer onlyTableId,
        boolean tokenMayLag,
        boolean takesAlter) {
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
        if ((previewClaims != null || (params != null && !params.equals(Params.NONE))) && scope.collection() == null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    (previewClaims == null ? "params" : "claims") + " applies only to a collection.",
                    "Add collection=NAME.");
        }
    }

    /** For another tool's protocol. */
    public static SyncRequest ofCollection(
            Caller caller, String collection, @Nullable Params params, @Nullable Integer onlyTableId, int limit) {
        return new SyncRequest(
                caller,
                new ScopeParameters(List.of(), null, collection),
                limit,
                null,
                params,
                onlyTableId,
                true,
                false);
    }

    boolean wants(int tableId) {
        return onlyTableId == null || onlyTableId == tableId;
    }

    /** Whom tokens are bound to. API keys share theirs, so that replacing a key reloads nothing. */
    public String tokenOwner() {
        return caller.role() == Role.USER ? "user " + caller.name() : "key";
    }
}
