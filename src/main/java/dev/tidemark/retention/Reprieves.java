package dev.tidemark.retention;

import dev.tidemark.log.Head;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;

/** Asks the readers whose place the service keeps what they have yet to get. */
@Singleton
public class Reprieves {
    private final Event<Reprieve> readers;

    Reprieves(Event<Reprieve> readers) {
        this.readers = readers;
    }

    /** Blocks, and may borrow a connection. */
    public Reprieve at(Head head) {
        var reprieve = new Reprieve(head);
        readers.fire(reprieve);
        return reprieve;
    }
}
