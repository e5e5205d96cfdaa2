package dev.tidemark.push;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.Mutation;
import dev.tidemark.push.message.PushTransaction;
import dev.tidemark.push.receipt.RefStore;
import dev.tidemark.push.step.NewRow;
import dev.tidemark.push.step.Target;
import dev.tidemark.push.step.Targets;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that one client has inserted under names of its own, as far as one push names them. */
final class Refs {
    private final Connection connection;
    private final Sender sender;
    private final Targets targets;
    private final Map<String, NewRow> applied = new HashMap<>();

    Refs(Connection connection, Sender sender, Targets targets) {
        this.connection = connection;
        this.sender = sender;
        this.targets = targets;
    }

    Map<String, NewRow> applied() {
        return applied;
    }

    void lookUp(List<PushTransaction> transactions) throws SQLException {
        var names = transactions.stream()
                .flatMap(each -> Stream.concat(madeBy(each), usedBy(each)))
                .distinct()
                .collect(Collectors.toMap(sender::refId, name -> name));
        if (!names.isEmpty()) {
            RefStore.find(connection, names.keySet())
                    .forEach(found -> applied.put(Objects.requireNonNull(names.get(found.getKey())), found.getValue()));
        }
    }

    /** A ref that the transaction needs, but that neither it nor an applied one gives. */
    Optional<String> missingFor(PushTransaction transaction) {
        var made = madeBy(transaction).collect(Collectors.toSet());
        return usedBy(transaction)
                .filter(name -> !made.contains(name) && !applied.containsKey(name))
                .findFirst();
    }

    void requireUnused(PushTransaction transaction) {
        madeBy(transaction).filter(applied::containsKey).findFirst().ifPresent(name -> {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    "The ref \"" + name + "\" names a row that another transaction inserted.",
                    "Give each new row a ref of its own.");
        });
    }

    /** Queues them for storing, in the transaction that inserted the rows. */
    void store(Pipeline pipeline, Map<String, NewRow> newRows) throws SQLException {
        for (var each : newRows.entrySet()) {
            var row = each.getValue();
            var target = targets.byId(row.tableId()).orElseThrow();
            var rowId = target.rowId(key(target, row).orElseThrow().getBytes(StandardCharsets.UTF_8));
            RefStore.add(pipeline, sender.refId(each.getKey()), rowId, row);
        }
    }

    /** The object of an applied transaction's refs to their rows' keys. Null if it has none. */
    @Nullable
    String answerFor(PushTransaction transaction) {
        var keys = new LinkedHashMap<String, String>();
        madeBy(transaction)
                .forEach(name -> Optional.ofNullable(applied.get(name))
                        .flatMap(row -> targets.byId(row.tableId())
                                .flatMap(target -> key(target, row).map(target::forDevice)))
                        .ifPresent(key -> keys.put(name, key)));
        return keys.isEmpty() ? null : RowWriter.object(keys);
    }

    /** For a transaction whose commit failed. */
    void takeBack(PushTransaction transaction) {
        madeBy(transaction).forEach(applied::remove);
    }

    private static Optional<String> key(Target target, NewRow row) {
        return row.keyIn(target.shape()).map(RowWriter::object);
    }

    private static Stream<String> madeBy(PushTransaction transaction) {
        return transaction.mutations().stream().flatMap(mutation -> Stream.ofNullable(mutation.madeRef()));
    }

    private static Stream<String> usedBy(PushTransaction transaction) {
        return transaction.mutations().stream().flatMap(Mutation::usedRefs);
    }
}
