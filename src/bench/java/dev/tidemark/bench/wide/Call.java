package dev.tidemark.bench.wide;

import dev.tidemark.bench.wide.Input.Grows;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A use of the API that checks its own answer, and the things that the answer grows with. */
record Call(String name, Set<Grows> growsWith, boolean repeatable, Use use) {
    interface Use {
        void on(Sample sample) throws Exception;
    }

    /** Each takes half a minute at five million rows, and reads what the same export in its other format does. */
    private static final Set<String> SECOND_FORMATS =
            Set.of("changes as CSV", "net changes as NDJSON", "rows as NDJSON");

    /** Those that write come last, since the others count entries. */
    static List<Call> all(Input input) {
        return Stream.of(
                        Reads.lookUps(),
                        Reads.wholeRanges(),
                        Writes.ofClients(),
                        input.columns == Input.Columns.COMPOSITE_KEY ? List.<Call>of() : Writes.ofOtherProtocols(),
                        Writes.ofAdmins())
                .flatMap(Collection::stream)
                .filter(call -> input != Input.TRANSACTION || !SECOND_FORMATS.contains(call.name))
                .toList();
    }

    static Call fixed(String name, Use use) {
        return new Call(name, Set.of(), true, use);
    }

    static Call perRow(String name, Use use) {
        return new Call(name, Set.of(Grows.ROWS), true, use);
    }

    static Call perTable(String name, Use use) {
        return new Call(name, Set.of(Grows.TABLES), true, use);
    }

    /** For a call that uses up what it works on. */
    Call once() {
        return new Call(name, growsWith, false, use);
    }
}
