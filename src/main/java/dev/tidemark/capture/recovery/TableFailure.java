package dev.tidemark.capture.recovery;

/** A round failed while it read one table's definition from the catalogs, where no transaction is to blame. */
public final class TableFailure extends RuntimeException {
    final int tableId;

    public TableFailure(int tableId, Throwable cause) {
        super("The definition of the table with the id " + tableId + " could not be sealed.", cause);
        this.tableId = tableId;
    }
}
