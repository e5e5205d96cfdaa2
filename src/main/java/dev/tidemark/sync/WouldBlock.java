package dev.tidemark.sync;

/** A pull on an event loop has come to need the database. It starts again on a worker thread. */
final class WouldBlock extends RuntimeException {
    WouldBlock() {
        super(null, null, false, false);
    }
}
