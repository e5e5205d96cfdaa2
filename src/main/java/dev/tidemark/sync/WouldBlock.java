package dev.tidemark.sync;

/** A pull on an event loop has come to need the database. It starts again on a worker thread. */
public final class WouldBlock extends RuntimeException {
    public WouldBlock() {
        super(null, null, false, false);
    }
}
