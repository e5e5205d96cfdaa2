package dev.tidemark.rules.admin;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import org.jspecify.annotations.Nullable;

/** A collection names a table, column, role or function that a migration may yet bring. */
final class MissingNameException extends ApiException {
    private final @Nullable TableName table;

    /** @param table null unless what is missing is a tracked table */
    MissingNameException(ErrorCode code, String whatHappened, String whatToDo, @Nullable TableName table) {
        super(code, whatHappened, whatToDo);
        this.table = table;
    }

    @Nullable
    TableName table() {
        return table;
    }
}
