package dev.tidemark.tracking;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.SQLException;

/** A table's lock could not be had in time. */
public final class TableBusyException extends ApiException {
    private final TableName table;

    TableBusyException(TableName table, SQLException cause) {
        super(ErrorCode.UNAVAILABLE, "A transaction is holding " + table + ".", "Try again when it has ended.", cause);
        this.table = table;
    }

    public TableName table() {
        return table;
    }
}
