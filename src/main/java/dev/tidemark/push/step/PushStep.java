package dev.tidemark.push.step;

import java.util.function.Function;

/** A mutation that is well formed, and names only what its sender may use. */
public sealed interface PushStep permits Edit, Call {
    /** The mutation's place in its transaction. */
    int index();

    /** This step with the keys of the new rows that it names put in. */
    PushStep resolve(Function<String, NewRow> newRows);
}
