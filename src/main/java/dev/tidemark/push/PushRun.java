package dev.tidemark.push;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.TransactionChain.CommitFailed;
import dev.tidemark.push.message.PushConflict;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.receipt.KeptRows;
import dev.tidemark.push.receipt.Receipt;
import dev.tidemark.push.receipt.ReceiptStore;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.StepReader;
import dev.tidemark.push.step.StepReader.Plan;
import dev.tidemark.push.step.Targets;
import dev.tidemark.push.write.Attempt;
import dev.tidemark.push.write.Merge;
import dev.tidemark.push.write.PriorMemberships;
import dev.tidemark.rows.DatabaseDefaults.WriteSettings;
import dev.tidemark.rows.Pipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works through one push on one auto-commit connection, with a database transaction for each of its transactions. */
final class PushRun {
    private final Connection connection;
    private final Pipeline pipeline;
    private final TransactionChain chain;
    private final Sender sender;
    private final Targets targets;
    private final Refs refs;
    private final Merge merge = new Merge();
    private final Map<UUID, Receipt> receipts = new HashMap<>();
    /** The transaction whose commit is on its way. */
    private @Nullable Plan committing;

    PushRun(Connection connection, Sender sender, Shapes shapes, WriteSettings defaults) {
        this.connection = connection;
        this.sender = sender;
        pipeline = new Pipeline(connection);
        chain = new TransactionChain(connection, pipeline, sender, defaults);
        targets = new Targets(connection, pipeline, shapes, sender.collection(), sender.caller());
        refs = new Refs(connection, sender, targets);
    }

    /** A transaction that applied just now has no version yet. */
    List<PushResult> apply(List<PushTransaction> transactions) throws SQLException {
        lookUpReceipts(transactions.stream()
                .flatMap(each -> Stream.concat(Stream.of(each.id()), each.dependencies().stream())));
        refs.lookUp(transactions);
        var reader = new StepReader(connection, targets, sender.collection().functions());
        var plans = new ArrayList<Plan>();
        for (var transaction : transactions) {
            plans.add(reader.read(transaction));
        }
        var results = new Results(plans);
        while (true) {
            try {
                for (var next = results.next(); next.isPresent(); next = results.next()) {
                    results.add(resultOf(next.get()));
                }
                chain.finish();
                return results.all();
            } catch (CommitFailed failed) {
                results.takeBackLast();
                results.add(uncommitted(Objects.requireNonNull(committing), failed.failure));
            }
        }
    }

    private PushResult resultOf(Plan plan) throws CommitFailed {
        try {
            return settle(plan);
        } catch (SQLException failure) {
            return unsettled(plan, failure);
        }
    }

    private PushResult settle(Plan plan) throws SQLException, CommitFailed {
        if (hasApplied(plan.id())) {
            chain.finish();
            return repeat(plan);
        }
        var missing = plan.transaction().dependencies().stream()
                .filter(id -> !hasApplied(id))
                .findFirst()
                .map(id -> "The transaction " + id)
                .or(() -> refs.missingFor(plan.transaction()).map(ref -> "The insert with the ref \"" + ref + "\""));
        if (missing.isPresent()) {
            chain.finish();
            return PushResult.skipped(plan.id(), missing.get());
        }
        var result = firstResultOf(plan);
        return result.status() == PushResult.PushStatus.APPLIED ? result : unlessRepeated(plan, result);
    }

    /** Takes back what {@link #commit} assumed. */
    private PushResult uncommitted(Plan plan, DatabaseException failure) {
        receipts.remove(sender.receiptId(plan.id()));
        refs.takeBack(plan.transaction());
        merge.takeBackLast(plan.edits().size());
        try {
            return unlessRepeated(plan, Failures.explain(plan.id(), failure, plan.edits()));
        } catch (SQLException lookUp) {
            return unsettled(plan, lookUp);
        }
    }

    /** What stood in the way may be this very transaction, sent twice at once. */
    private PushResult unlessRepeated(Plan plan, PushResult unapplied) throws SQLException {
        lookUpReceipts(Stream.of(plan.id()));
        if (!hasApplied(plan.id())) {
            return unapplied;
        }
        refs.lookUp(List.of(plan.transaction()));
        return repeat(plan);
    }

    /** Not the write but a read around it failed, so the transaction may have applied and is not rejected. */
    private static PushResult unsettled(Plan plan, SQLException failure) {
        return Failures.retry(plan.id(), new DatabaseException(failure));
    }

    private PushResult firstResultOf(Plan plan) throws SQLException, CommitFailed {
        try {
            if (plan.refusal() != null) {
                throw plan.refusal();
            }
            refs.requireUnused(plan.transaction());
            var result = attempt(plan, false);
            return isOvertakenUpsert(plan, result) ? attempt(plan, false) : result;
        } catch (ApiException refusal) {
            chain.finish();
            return refusal.code().retryable()
                    ? PushResult.retry(plan.id(), refusal.problem())
                    : PushResult.rejected(plan.id(), null, refusal.problem());
        }
    }

    /** Another writer may have inserted the row just after the upsert found it missing. It can then be updated. */
    private static boolean isOvertakenUpsert(Plan plan, PushResult result) {
        var conflict = result.conflict();
        return conflict != null
                && conflict.type() == PushConflict.ConflictType.EXISTS
                && plan.transaction().mutations().get(conflict.mutation()).upsert();
    }

    private PushResult attempt(Plan plan, boolean insertsUnseen) throws SQLException, CommitFailed {
        try {
            return attempt(plan, insertsUnseen, false);
        } catch (PriorMemberships.AskedTooLate late) {
            chain.finish();
            return attempt(plan, insertsUnseen, true);
        }
    }

    private PushResult attempt(Plan plan, boolean insertsUnseen, boolean wholeMemberships)
            throws SQLException, CommitFailed {
        var attempt =
                new Attempt(pipeline, merge, refs.applied(), sender.collection().runAs(), insertsUnseen);
        try {
            chain.begin();
            return commit(plan, attempt.apply(plan, wholeMemberships));
        } catch (Attempt.Conflicted conflicted) {
            chain.finish();
            return FailedAttempt.conflict(plan, conflicted.edit, conflicted.conflict);
        } catch (SQLException failure) {
            return failed(plan, attempt, new DatabaseException(failure));
        } catch (DatabaseException failure) {
            return failed(plan, attempt, failure);
        }
    }

    private PushResult failed(Plan plan, Attempt attempt, DatabaseException failure) throws SQLException, CommitFailed {
        chain.finish();
        boolean ranAsRole = sender.collection().runAs() != null;
        // The role may have been denied only the sight of a row that it inserted.
        return ranAsRole && Failures.isDenial(failure) && attempt.hasInsertedWithReturning()
                ? attempt(plan, true)
                : new FailedAttempt(connection, plan, attempt, failure).result(ranAsRole);
    }

    private PushResult commit(Plan plan, Attempt.Outcome outcome) throws SQLException {
        var receiptId = sender.receiptId(plan.id());
        var body = sender.bodyDigest(plan.transaction());
        var edits = plan.edits();
        var kept = new ArrayList<Receipt.KeptRow>();
        var rows = new ArrayList<PushedRow>();
        // A function may have read any table.
        var tableIds = new HashSet<>(
                outcome.calls().isEmpty()
                        ? List.<Integer>of()
                        : sender.collection().tableIds());
        for (int i = 0; i < edits.size(); i++) {
            var target = edits.get(i).target();
            kept.add(KeptRows.keep(target, outcome.rows().get(i)));
            rows.add(target.forDevice(outcome.rows().get(i)));
            tableIds.add(target.shape().tableId());
        }
        ReceiptStore.add(
                pipeline, receiptId, body, outcome.touched(), tableIds, new Receipt.KeptAnswer(kept, outcome.calls()));
        refs.store(pipeline, outcome.newRows());
        chain.commitLater();
        committing = plan;
        receipts.put(receiptId, new Receipt(body, null));
        refs.applied().putAll(outcome.newRows());
        for (int i = 0; i < edits.size(); i++) {
            merge.noteOwn(edits.get(i), outcome.rows().get(i));
        }
        return PushResult.applied(plan.id(), rows, refs.answerFor(plan.transaction()), outcome.calls());
    }

    private PushResult repeat(Plan plan) throws SQLException {
        var receiptId = sender.receiptId(plan.id());
        var receipt = Objects.requireNonNull(receipts.get(receiptId));
        if (receipt.body() != null && !receipt.body().equals(sender.bodyDigest(plan.transaction()))) {
            return PushResult.rejected(
                    plan.id(),
                    null,
                    Problem.of(
                            ErrorCode.CONFLICT,
                            "This id belongs to another transaction, which applied. Use a new id."));
        }
        var answer = ReceiptStore.answer(connection, receiptId);
        var rows = new ArrayList<PushedRow>();
        for (var kept : answer.rows()) {
            var target = targets.byId(kept.tableId()).orElse(null);
            if (target != null) {
                KeptRows.recall(target, kept).ifPresent(row -> {
                    rows.add(target.forDevice(row));
                    if (plan.refusal() == null && plan.steps().get(row.mutation()) instanceof Edit edit) {
                        merge.noteOwn(edit, row);
                    }
                });
            }
        }
        return PushResult.applied(plan.id(), rows, refs.answerFor(plan.transaction()), answer.calls())
                .at(receipt.version());
    }

    private boolean hasApplied(String transactionId) {
        return receipts.containsKey(sender.receiptId(transactionId));
    }

    private void lookUpReceipts(Stream<String> transactionIds) throws SQLException {
        receipts.putAll(ReceiptStore.find(
                connection, transactionIds.map(sender::receiptId).toList()));
    }
}
