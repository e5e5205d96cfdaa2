package dev.tidemark.push.step;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.rules.SqlFunction;
import dev.tidemark.rules.WriteOp;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns transactions into steps. It may query the catalogs, so all of a push is read before its first write: later the
 * connection is always inside some transaction, whose commit has yet to answer.
 */
public final class StepReader {
    /** A transaction's steps, or else why it cannot apply whatever the tables hold. */
    public record Plan(
            PushTransaction transaction,
            List<PushStep> steps,
            @Nullable ApiException refusal) {
        public String id() {
            return transaction.id();
        }

        public List<Edit> edits() {
            return steps.stream()
                    .filter(Edit.class::isInstance)
                    .map(Edit.class::cast)
                    .toList();
        }
    }

    private final Connection connection;
    private final Targets targets;
    private final List<TableName> functions;
    private final Map<Target, EditReader> editReaders = new HashMap<>();
    private final Map<TableName, List<SqlFunction>> overloads = new HashMap<>();

    public StepReader(Connection connection, Targets targets, List<TableName> functions) {
        this.connection = connection;
        this.targets = targets;
        this.functions = functions;
    }

    public Plan read(PushTransaction transaction) throws SQLException {
        var steps = new ArrayList<PushStep>();
        try {
            for (Mutation mutation : transaction.mutations()) {
                int index = steps.size();
                steps.add(
                        switch (mutation.op()) {
                            case INSERT -> edit(index, mutation, WriteOp.INSERT);
                            case UPDATE -> edit(index, mutation, WriteOp.UPDATE);
                            case DELETE -> edit(index, mutation, WriteOp.DELETE);
                            case CALL -> Call.read(index, mutation, overloads(mutation.subject()));
                        });
            }
            requireRefsInOrder(transaction.mutations());
            return new Plan(transaction, steps, null);
        } catch (ApiException refusal) {
            return new Plan(transaction, List.of(), refusal);
        }
    }

    private Edit edit(int index, Mutation mutation, WriteOp op) throws SQLException {
        return editReaders
                .computeIfAbsent(targets.named(mutation.subject()), target -> new EditReader(connection, target))
                .read(index, mutation, op);
    }

    private List<SqlFunction> overloads(TableName name) throws SQLException {
        if (!functions.contains(name)) {
            throw new ApiException(ErrorCode.FORBIDDEN, "The collection does not let devices call " + name + ".", "");
        }
        var found = overloads.get(name);
        if (found == null) {
            found = SqlFunction.callable(connection, name);
            overloads.put(name, found);
        }
        if (found.isEmpty()) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE,
                    "The collection lists the function " + name + ", which the database lacks.",
                    "An admin must create it, or take it off the list.");
        }
        return found;
    }

    private static void requireRefsInOrder(List<Mutation> mutations) {
        var named = new HashSet<String>();
        for (Mutation mutation : mutations) {
            mutation.usedRefs().forEach(named::add);
            String made = mutation.madeRef();
            if (made != null && !named.add(made)) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        "The ref \"" + made + "\" is given to two rows, or used before its insert.",
                        "Insert a row first, under a ref of its own.");
            }
        }
    }
}
