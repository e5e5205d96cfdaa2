package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.TransactionChain.CommitFailed;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushConflict;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.receipt.KeptRows;
import dev.tidemark.push.receipt.Receipt;
import dev.tidemark.push.receipt.ReceiptStore;
import dev.tidemark.push.write.Attempt;
import dev.tidemark.push.write.Edit;
import dev.tidemark.push.write.Merge;
import dev.tidemark.push.write.PriorMemberships;
import dev.tidemark.push.write.Target;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.TableRule;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works through one push on one auto-commit connection, with a database transaction for each of its transactions. */
final class PushRun {
    /** A transaction whose commit is on its way. */
    private record Committing(PushTransaction transaction, List<Edit> edits) {}

    private static final String UNIQUE_VIOLATION = "23505";

    private final Connection connection;
    private final Pipeline pipeline;
    private final TransactionChain chain;
    private final Sender sender;
    private final Merge merge = new Merge();
    private final Map<Integer, Target> targets = new HashMap<>();
    private final Map<UUID, Receipt> receipts = new HashMap<>();
    private @Nullable Committing committing;

    PushRun(Connection connection, Sender sender) {
        this.connection = connection;
        this.sender = sender;
        pipeline = new Pipeline(connection);
        chain = new TransactionChain(connection, pipeline, sender.caller().name());
    }

    /** A transaction that applied just now has no version yet. */
    List<PushResult> apply(List<PushTransaction> transactions) throws SQLException {
        lookUpReceipts(transactions.stream()
                .flatMap(each -> Stream.concat(Stream.of(each.id()), each.dependencies().stream())));
        var results = new Results(transactions);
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

    private PushResult resultOf(PushTransaction transaction) throws CommitFailed {
        try {
            return settle(transaction);
        } catch (SQLException failure) {
            return unsettled(transaction, failure);
        }
    }

    private PushResult settle(PushTransaction transaction) throws SQLException, CommitFailed {
        if (hasApplied(transaction.id())) {
            chain.finish();
            return repeat(transaction);
        }
        for (String dependency : transaction.dependencies()) {
            if (!hasApplied(dependency)) {
                chain.finish();
                return PushResult.skipped(transaction.id(), dependency);
            }
        }
        var result = firstResultOf(transaction);
        return result.status() == PushResult.PushStatus.APPLIED ? result : unlessRepeated(transaction, result);
    }

    /** Takes back what {@link #commit} assumed. */
    private PushResult uncommitted(Committing failed, DatabaseException failure) {
        var transaction = failed.transaction();
        receipts.remove(sender.receiptId(transaction.id()));
        merge.takeBackLast(failed.edits().size());
        try {
            return unlessRepeated(transaction, Failures.explain(transaction.id(), failure, failed.edits()));
        } catch (SQLException lookUp) {
            return unsettled(transaction, lookUp);
        }
    }

    /** What stood in the way may be this very transaction, sent twice at once. */
    private PushResult unlessRepeated(PushTransaction transaction, PushResult unapplied) throws SQLException {
        lookUpReceipts(Stream.of(transaction.id()));
        return hasApplied(transaction.id()) ? repeat(transaction) : unapplied;
    }

    /** Not the write but a read around it failed, so the transaction may have applied and is not rejected. */
    private static PushResult unsettled(PushTransaction transaction, SQLException failure) {
        return Failures.retry(transaction.id(), new DatabaseException(failure));
    }

    private PushResult firstResultOf(PushTransaction transaction) throws SQLException, CommitFailed {
        var mutations = transaction.mutations();
        try {
            var edits = new ArrayList<Edit>();
            for (Mutation mutation : mutations) {
                edits.add(Edit.of(edits.size(), target(mutation.table()), mutation));
            }
            try {
                return attempt(transaction, edits, false);
            } catch (PriorMemberships.AskedTooLate late) {
                chain.finish();
                return attempt(transaction, edits, true);
            }
        } catch (ApiException refusal) {
            chain.finish();
            return PushResult.rejected(transaction.id(), null, refusal.problem());
        }
    }

    private PushResult attempt(PushTransaction transaction, List<Edit> edits, boolean wholeMemberships)
            throws SQLException, CommitFailed {
        var memberships = new PriorMemberships(pipeline);
        var attempt = new Attempt(pipeline, merge, memberships);
        try {
            chain.begin();
            if (wholeMemberships) {
                edits.forEach(edit -> memberships.loadWhole(edit.target().writable()));
            }
            var rows = attempt.apply(edits);
            commit(transaction, edits, rows, attempt.touched());
            return PushResult.applied(transaction.id(), null, rows);
        } catch (Attempt.Conflicted conflicted) {
            chain.finish();
            return conflict(transaction, conflicted.edit, conflicted.conflict);
        } catch (SQLException failure) {
            return failed(transaction, edits, attempt, new DatabaseException(failure));
        } catch (DatabaseException failure) {
            return failed(transaction, edits, attempt, failure);
        }
    }

    private void commit(PushTransaction transaction, List<Edit> edits, List<PushedRow> rows, Set<UUID> touched)
            throws SQLException {
        var receiptId = sender.receiptId(transaction.id());
        var body = sender.bodyDigest(transaction);
        var kept = new ArrayList<Receipt.KeptRow>();
        for (Edit edit : edits) {
            kept.add(KeptRows.keep(edit.target(), rows.get(edit.index())));
        }
        ReceiptStore.add(pipeline, receiptId, body, touched, kept);
        chain.commitLater();
        committing = new Committing(transaction, edits);
        receipts.put(receiptId, new Receipt(body, null));
        for (Edit edit : edits) {
            merge.noteOwn(edit.target(), edit.mutation(), rows.get(edit.index()));
        }
    }

    private PushResult failed(PushTransaction transaction, List<Edit> edits, Attempt attempt, DatabaseException failure)
            throws SQLException, CommitFailed {
        chain.finish();
        var insert = attempt.pendingInsert().orElse(null);
        if (insert != null && failure.sqlState().equals(UNIQUE_VIOLATION) && keyExists(insert)) {
            return conflict(
                    transaction, insert, new PushConflict(insert.index(), PushConflict.ConflictType.EXISTS, List.of()));
        }
        var keyless = attempt.pendingKeylessInsert().orElse(null);
        if (keyless != null
                && failure.sqlState().equals(UNIQUE_VIOLATION)
                && DrawnKeys.collided(connection, keyless, failure)) {
            return PushResult.retry(
                    transaction.id(),
                    Problem.of(
                            ErrorCode.UNAVAILABLE,
                            "The key that the table's sequence gave was taken. Send the transaction again."));
        }
        return Failures.explain(transaction.id(), failure, edits);
    }

    private boolean keyExists(Edit insert) throws SQLException {
        return insert.target()
                .writer()
                .read(insert.row(), List.of(), RowFilter.ALL)
                .first()
                .isPresent();
    }

    /** Reads the row after the rollback, so that the answer has nothing that this transaction wrote. */
    private PushResult conflict(PushTransaction transaction, Edit edit, PushConflict conflict) throws SQLException {
        byte[] key = Objects.requireNonNull(edit.sentKey());
        var row = new PushedRow(
                edit.index(),
                edit.mutation().table(),
                new String(key, StandardCharsets.UTF_8),
                edit.target().visibleRow(RowWriter.members(key)).orElse(null),
                List.of());
        return PushResult.conflict(transaction.id(), conflict, row);
    }

    private PushResult repeat(PushTransaction transaction) throws SQLException {
        var receiptId = sender.receiptId(transaction.id());
        var receipt = Objects.requireNonNull(receipts.get(receiptId));
        if (receipt.body() != null && !receipt.body().equals(sender.bodyDigest(transaction))) {
            return PushResult.rejected(
                    transaction.id(),
                    null,
                    Problem.of(
                            ErrorCode.CONFLICT,
                            "This id belongs to another transaction, which applied. Use a new id."));
        }
        var rows = new ArrayList<PushedRow>();
        for (var kept : ReceiptStore.rows(connection, receiptId)) {
            var target =
                    sender.collection().table(kept.tableId()).map(this::target).orElse(null);
            if (target != null) {
                KeptRows.recall(target, kept).ifPresent(row -> {
                    rows.add(row);
                    merge.noteOwn(target, transaction.mutations().get(row.mutation()), row);
                });
            }
        }
        return PushResult.applied(transaction.id(), receipt.version(), rows);
    }

    private boolean hasApplied(String transactionId) {
        return receipts.containsKey(sender.receiptId(transactionId));
    }

    private void lookUpReceipts(Stream<String> transactionIds) throws SQLException {
        receipts.putAll(ReceiptStore.find(
                connection, transactionIds.map(sender::receiptId).toList()));
    }

    /** A table outside the collection gets the same answer as one that does not exist. */
    private Target target(TableName name) {
        for (TableRule rule : sender.collection().tables()) {
            if (rule.table().name().equals(name)) {
                return target(rule);
            }
        }
        throw new ApiException(ErrorCode.FORBIDDEN, "The collection gives no access to " + name + ".", "");
    }

    private Target target(TableRule rule) {
        return targets.computeIfAbsent(rule.table().id(), id -> new Target(rule.bind(sender.caller()), pipeline));
    }
}
