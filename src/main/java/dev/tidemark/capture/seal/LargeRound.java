package dev.tidemark.capture.seal;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import java.util.ArrayList;
import java.util.List;

/**
 * A CDI event, fired on the sealer's thread as a round begins that has more entries than memory keeps. An observer that
 * listens to it need not read them back from the log. Listeners must be quick, and must not throw.
 */
public final class LargeRound {
    public interface Listener {
        /** The entry may yet be rolled back or get another position. One that is very large has no key or rows. */
        void added(Entry entry);

        /** Every entry after the version and up to the head was shown. Not called if the round failed or gave way. */
        void sealed(long afterVersion, Head head);
    }

    final List<Listener> listeners = new ArrayList<>();

    public void listen(Listener listener) {
        listeners.add(listener);
    }
}
