package dev.tidemark.sync;

/** The log cannot tell what a client's copy of this table should become, so the client must get it anew. */
final class Reload extends RuntimeException {
    private final int tableId;

    Reload(int tableId) {
        super(null, null, false, false);
        this.tableId = tableId;
    }

    int tableId() {
        return tableId;
    }
}
