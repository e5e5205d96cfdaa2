package dev.tidemark.rows;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;

/** The table no longer fits the shape that it was read by. A fresh head has the new one. */
public final class TableChangedException extends ApiException {
    public TableChangedException(TableName table) {
        super(ErrorCode.UNAVAILABLE, "The definition of " + table + " changed while it was being read.", "Try again.");
    }
}
