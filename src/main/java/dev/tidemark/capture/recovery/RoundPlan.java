package dev.tidemark.capture.recovery;

import dev.tidemark.capture.intake.WaitingTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one round is to do. Only a {@link Whole} one gives a head. */
public sealed interface RoundPlan {
    /** Seals all that the snapshot shows. */
    record Whole(boolean maySlice, @Nullable Retry retry) implements RoundPlan {}

    /** Seals only these transactions, which are the next in order. */
    record Part(List<WaitingTransaction> transactions) implements RoundPlan {}

    record SetTransactionAside(WaitingTransaction transaction, String problem) implements RoundPlan {}

    record SetTableAside(int tableId, String problem) implements RoundPlan {}

    /** Up to so many transactions of a queue that was set aside. */
    record Retry(long queue, int transactions) {}
}
