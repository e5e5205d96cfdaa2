package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.TableRule;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works through one push on one auto-commit connection, with a database transaction for each of its transactions. */
final class PushRun {
    private static final Duration MAX_TIME = Duration.ofSeconds(20);
    private static final long MAX_ANSWER_CHARS = 16 << 20;
    private static final String UNIQUE_VIOLATION = "23505";

    // With row_security off, a policy that would hide a row raises an error. Pusher makes the commits durable.
    private static final String SETTINGS = """
            select pg_catalog.set_config('tidemark.actor', ?, true), pg_catalog.set_config('row_security', 'off', true),
                   pg_catalog.set_config('lock_timeout', '5s', true),
                   pg_catalog.set_config('synchronous_commit', 'off', true)""";

    private final Connection connection;
    private final Pipeline pipeline;
    private final Sender sender;
    private final Merge merge = new Merge();
    private final Map<Integer, Target> targets = new HashMap<>();
    private final Map<UUID, Receipt> receipts = new HashMap<>();

    PushRun(Connection connection, Sender sender) {
        this.connection = connection;
        this.sender = sender;
        pipeline = new Pipeline(connection);
    }

    /** A transaction that applied just now has no version yet. */
    List<PushResult> apply(List<PushTransaction> transactions) throws SQLException {
        lookUpReceipts(transactions.stream()
                .flatMap(each -> Stream.concat(Stream.of(each.id()), each.dependencies().stream())));
        var results = new ArrayList<PushResult>();
        long deadline = System.nanoTime() + MAX_TIME.toNanos();
        long answerChars = 0;
        Problem stop = null;
        for (var transaction : transactions) {
            var result = stop == null ? resultOf(transaction) : PushResult.retry(transaction.id(), stop);
            results.add(result);
            answerChars += result.rows().stream()
                    .mapToLong(row -> row.row() == null ? 0 : row.row().length())
                    .sum();
            if (result.status() == PushResult.PushStatus.RETRY) {
                stop = result.problem();
            } else if (answerChars > MAX_ANSWER_CHARS || System.nanoTime() - deadline > 0) {
                stop = Problem.of(
                        ErrorCode.UNAVAILABLE, "The push reached its limit of time or size. Send the rest again.");
            }
        }
        return results;
    }

    private PushResult resultOf(PushTransaction transaction) {
        try {
            return settle(transaction);
        } catch (SQLException failure) {
            // Not the write but a read around it failed, so the transaction may have applied and is not rejected.
            return Failures.retry(transaction.id(), new DatabaseException(failure));
        }
    }

    private PushResult settle(PushTransaction transaction) throws SQLException {
        var receiptId = sender.receiptId(transaction.id());
        if (!receipts.containsKey(receiptId)) {
            for (String dependency : transaction.dependencies()) {
                if (!receipts.containsKey(sender.receiptId(dependency))) {
                    return PushResult.skipped(transaction.id(), dependency);
                }
            }
            var result = firstResultOf(transaction);
            if (result.status() == PushResult.PushStatus.APPLIED) {
                return result;
            }
            // What stood in the way may be this very transaction, sent twice at once.
            lookUpReceipts(Stream.of(transaction.id()));
            if (!receipts.containsKey(receiptId)) {
                return result;
            }
        }
        return repeat(transaction, receiptId, Objects.requireNonNull(receipts.get(receiptId)));
    }

    private PushResult firstResultOf(PushTransaction transaction) throws SQLException {
        var mutations = transaction.mutations();
        try {
            var edits = IntStream.range(0, mutations.size())
                    .mapToObj(i -> Edit.of(i, target(mutations.get(i).table()), mutations.get(i)))
                    .toList();
            try {
                return attempt(transaction, edits, false);
            } catch (PriorMemberships.AskedTooLate late) {
                rollBack();
                return attempt(transaction, edits, true);
            }
        } catch (ApiException refusal) {
            rollBack();
            return PushResult.rejected(transaction.id(), null, refusal.problem());
        }
    }

    private PushResult attempt(PushTransaction transaction, List<Edit> edits, boolean wholeMemberships)
            throws SQLException {
        var memberships = new PriorMemberships(pipeline);
        var attempt = new Attempt(pipeline, merge, memberships);
        try {
            begin();
            if (wholeMemberships) {
                edits.forEach(edit -> memberships.loadWhole(edit.target().writable()));
            }
            var rows = attempt.apply(edits);
            commit(transaction, edits, rows, attempt.touched());
            return PushResult.applied(transaction.id(), null, rows);
        } catch (Attempt.Conflicted conflicted) {
            rollBack();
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
        var kept = rows.stream()
                .map(row -> KeptRows.keep(edits.get(row.mutation()).target(), row))
                .toList();
        ReceiptStore.add(pipeline, receiptId, body, touched, kept);
        pipeline.execute("commit");
        pipeline.send();
        receipts.put(receiptId, new Receipt(body, null));
        for (Edit edit : edits) {
            merge.noteOwn(edit.target(), edit.mutation(), rows.get(edit.index()));
        }
    }

    private PushResult failed(PushTransaction transaction, List<Edit> edits, Attempt attempt, DatabaseException failure)
            throws SQLException {
        rollBack();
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

    private PushResult repeat(PushTransaction transaction, UUID receiptId, Receipt receipt) throws SQLException {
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

    private void begin() throws SQLException {
        pipeline.execute("begin isolation level read committed");
        pipeline.execute(SETTINGS, sender.caller().name());
    }

    private void rollBack() throws SQLException {
        pipeline.discard();
        Sql.execute(connection, "rollback");
    }

    private void lookUpReceipts(Stream<String> transactionIds) throws SQLException {
        receipts.putAll(ReceiptStore.find(
                connection, transactionIds.map(sender::receiptId).toList()));
    }

    /** A table outside the collection gets the same answer as one that does not exist. */
    private Target target(TableName name) {
        return sender.collection().tables().stream()
                .filter(rule -> rule.table().name().equals(name))
                .findFirst()
                .map(this::target)
                .orElseThrow(() ->
                        new ApiException(ErrorCode.FORBIDDEN, "The collection gives no access to " + name + ".", ""));
    }

    private Target target(TableRule rule) {
        return targets.computeIfAbsent(rule.table().id(), id -> new Target(rule.bind(sender.caller()), pipeline));
    }
}
