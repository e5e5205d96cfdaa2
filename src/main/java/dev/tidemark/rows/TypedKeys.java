package dev.tidemark.rows;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.List;
import java.util.Optional;

/** Looks up keys that a caller typed. Only PostgreSQL knows an enum's labels, a domain's checks or an address's form. */
public final class TypedKeys {
    private TypedKeys() {}

    /** A live row that has one of the keys. */
    public static Optional<LiveRow> findAny(LiveRows liveRows, RowQuery query, List<byte[]> keys) {
        try {
            return liveRows.withKeys(query, keys, 1).rows().stream().findFirst();
        } catch (DatabaseException failure) {
            if (!failure.sqlState().startsWith("22") && !failure.sqlState().startsWith("23")) {
                throw failure;
            }
            var columns = query.shape().keyColumns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .toList();
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "The key does not fit the types of " + query.shape().name() + ".",
                    "Give valid values for " + String.join(", ", columns) + ".");
        }
    }
}
