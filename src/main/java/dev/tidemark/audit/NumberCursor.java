package dev.tidemark.audit;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor that is the id of the last item served. */
final class NumberCursor {
    private static final Pattern FORM = Pattern.compile("\\d{1,18}");

    private NumberCursor() {}

    static long parse(@Nullable String cursor, long start) {
        if (cursor == null || cursor.isBlank()) {
            return start;
        }
        if (!FORM.matcher(cursor.strip()).matches()) {
            throw new ApiException(
                    ErrorCode.INVALID_TOKEN, "cursor is not from this list.", "Send the previous page's next.");
        }
        return Long.parseLong(cursor.strip());
    }
}
