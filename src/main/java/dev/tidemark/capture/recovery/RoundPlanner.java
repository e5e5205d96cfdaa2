package dev.tidemark.capture.recovery;

import dev.tidemark.capture.intake.IntakeTable;
import dev.tidemark.capture.intake.WaitingTransaction;
import dev.tidemark.capture.recovery.RoundFailure.Blame;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the next round takes on. Normally that is everything. After a failure it is a part, halved with each
 * further failure down to one transaction, which is then set aside. Only the sealer's thread calls it.
 */
@Singleton
public class RoundPlanner {
    /** The most changes that a part or a retry takes, unless they are one transaction's. */
    public static final int CHANGES_PER_PART = 10_000;

    private static final Logger LOG = Logger.getLogger(RoundPlanner.class);
    private static final int MOST_LISTED = 50_000;
    private static final int LARGEST_PART = 1_024;

    /** A failure of the work counts for three of the connection, and one that may be chance is not enough. */
    private static final int WORK_STRIKES = 3;

    private static final int STRIKES_TO_DIVIDE = 2;
    private static final int STRIKES_TO_SET_ASIDE = 7;

    private final QueueRetries retries = new QueueRetries();
    private @Nullable RoundPlan running;
    private long startedNanos;

    /** Against whole rounds, since the last that worked. */
    private int wholeStrikes;

    /** Against the one transaction or table that is left to blame. */
    private int lastStrikes;

    private List<WaitingTransaction> listed = List.of();
    private boolean listedAll;
    private int partSize = LARGEST_PART;
    private @Nullable RoundPlan verdict;
    private boolean failedLast;

    /** Call it within the round, and then {@link #succeeded} or {@link #failed}. */
    public RoundPlan next(Connection connection, SetAside setAside) throws SQLException {
        if (verdict == null && listed.isEmpty() && wholeStrikes >= STRIKES_TO_DIVIDE && !listedAll) {
            listed = WaitingTransaction.first(connection, IntakeTable.INTAKE, MOST_LISTED);
            listedAll = listed.size() < MOST_LISTED;
        }
        if (verdict != null) {
            running = verdict;
        } else if (!listed.isEmpty()) {
            running = new RoundPlan.Part(WaitingTransaction.leading(listed, partSize, CHANGES_PER_PART));
        } else {
            // Slices take a second connection, which may be what failed.
            running = new RoundPlan.Whole(!failedLast, failedLast ? null : retries.due(setAside.queues()));
        }
        startedNanos = System.nanoTime();
        return running;
    }

    public boolean isRetryDue(SetAside setAside) {
        return retries.due(setAside.queues()) != null;
    }

    /** Ids that were listed may stand for other transactions after a failover or a restore. */
    public void forgetTransactions() {
        listed = List.of();
        listedAll = false;
        verdict = null;
        lastStrikes = 0;
    }

    /** The round committed, or gave way to another replica. */
    public void succeeded() {
        if (running instanceof RoundPlan.Whole whole) {
            wholeStrikes = 0;
            listedAll = false;
            failedLast = false;
            if (whole.retry() != null) {
                retries.succeeded(whole.retry());
            }
        } else if (running instanceof RoundPlan.Part part) {
            listed = listed.subList(part.transactions().size(), listed.size());
            partSize = Math.min(2 * partSize, LARGEST_PART);
        } else if (running instanceof RoundPlan.SetTransactionAside) {
            listed = listed.subList(1, listed.size());
        }
        lastStrikes = 0;
        verdict = null;
        running = null;
    }

    /** Returns whether to try again at once. */
    public boolean failed(Throwable thrown) {
        RoundPlan plan = running;
        running = null;
        boolean again = failedLast;
        failedLast = true;
        var failure = RoundFailure.of(thrown);
        if (failure.blame() == Blame.COLLISION) {
            return !again;
        } else if (plan == null || failure.blame() == Blame.DATABASE) {
            return false;
        }
        int strikes = failure.blame() == Blame.WORK ? WORK_STRIKES : 1;
        boolean smaller = true;
        if (plan instanceof RoundPlan.Whole whole) {
            smaller = wholeFailed(whole, thrown, failure, strikes);
        } else if (plan instanceof RoundPlan.Part part) {
            partSize = Math.max(1, part.transactions().size() / 2);
            if (part.transactions().size() == 1) {
                blame(
                        new RoundPlan.SetTransactionAside(listed.get(0), failure.problem("A transaction")),
                        thrown,
                        strikes);
            }
        } else {
            // Not even a reset can be logged, so the fault lies with no one table.
            forgetTransactions();
            wholeStrikes = 0;
            smaller = false;
        }
        return smaller && failure.blame() == Blame.WORK;
    }

    private boolean wholeFailed(RoundPlan.Whole whole, Throwable thrown, RoundFailure failure, int strikes) {
        if (whole.retry() != null) {
            LOG.debug("Changes that were set aside still cannot be sealed.", thrown);
            retries.failed(whole.retry(), System.nanoTime() - startedNanos);
            return true;
        } else if (thrown instanceof TableFailure table) {
            blame(new RoundPlan.SetTableAside(table.tableId, failure.problem("A schema change")), thrown, strikes);
            return true;
        }
        if (wholeStrikes == 0 && failure.blame() == Blame.WORK) {
            LOG.warnf("A round of sealing failed, and will be tried in smaller parts. %s", failure.cause());
        }
        boolean divided = listedAll;
        wholeStrikes = Math.min(wholeStrikes + strikes, STRIKES_TO_DIVIDE);
        listedAll = false;
        return !divided;
    }

    private void blame(RoundPlan settingAside, Throwable thrown, int strikes) {
        lastStrikes += strikes;
        if (lastStrikes >= STRIKES_TO_SET_ASIDE) {
            LOG.error("Changes that cannot be sealed are being set aside. GET /v1/tables names their tables.", thrown);
            verdict = settingAside;
        }
    }
}
