package dev.tidemark.sync.membership;

/** The log cannot tell what a client's copy of this table should become, so the client must get it anew. */
public final class ReloadNeeded extends RuntimeException {
    private final int tableId;

    public ReloadNeeded(int tableId) {
        super(null, null, false, false);
        this.tableId = tableId;
    }

    public int tableId() {
        return tableId;
    }
}
