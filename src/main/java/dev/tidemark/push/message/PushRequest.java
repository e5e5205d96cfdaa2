package dev.tidemark.push.message;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
        description = "A device's offline work",
        requiredProperties = {"collection", "clientId", "transactions"})
public record PushRequest(
        String collection,

        @Schema(description = "Names the device or installation, and with the user sets the scope of transaction ids")
        String clientId,

        List<PushTransaction> transactions) {

    private static final int MAX_TRANSACTIONS = 1_000;
    private static final int MAX_MUTATIONS = 10_000;
    private static final int MAX_DEPENDENCIES = 10_000;
    private static final int MAX_REFS = 20_000;
    private static final int MAX_ID_LENGTH = 200;

    public PushRequest {
        requireId("'collection'", collection);
        requireId("'clientId'", clientId);
        requireList("'transactions'", transactions);
        requireAtMost(MAX_TRANSACTIONS, "transactions", transactions.size());
        requireFewMutations(
                transactions.stream().mapToInt(each -> each.mutations().size()).sum());
        requireAtMost(
                MAX_DEPENDENCIES,
                "ids in dependsOn",
                transactions.stream()
                        .mapToInt(each -> each.dependencies().size())
                        .sum());
        requireAtMost(
                MAX_REFS,
                "entries in refs",
                transactions.stream()
                        .flatMap(each -> each.mutations().stream())
                        .mapToInt(each -> each.givenRefs().size())
                        .sum());
    }

    /** For an adapter to ask before it does any work for them. */
    public static void requireFewMutations(int count) {
        requireAtMost(MAX_MUTATIONS, "mutations", count);
    }

    static void requireId(String what, @Nullable String id) {
        if (id == null || id.isBlank() || id.length() > MAX_ID_LENGTH) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    what + " is missing, empty or too long.",
                    "Use 1 to " + MAX_ID_LENGTH + " characters.");
        }
    }

    static void requireList(String what, @Nullable List<?> list) {
        if (list == null || list.stream().anyMatch(Objects::isNull)) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, what + " is missing or holds null.", "Send an array with no nulls.");
        }
    }

    static void requireAtMost(int limit, String what, int count) {
        if (count > limit) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The request has " + count + " " + what + ", and the limit is " + limit + ".",
                    "Send it in several requests.");
        }
    }
}
