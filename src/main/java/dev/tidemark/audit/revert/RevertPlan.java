package dev.tidemark.audit.revert;

import dev.tidemark.audit.count.Transactions;
import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Identifier;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.read.History;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The steps that undo one transaction, last change first. Refuses a transaction that the log does not hold whole. */
final class RevertPlan {
    private static final long MAX_BYTES = 32 << 20;

    private final long version;
    private final Catalog catalog;
    private final List<RevertStep> steps = new ArrayList<>();
    private final Map<Integer, PresentForm> forms = new HashMap<>();
    private @Nullable UUID justDeleted;

    /** Why the row that was just deleted cannot be put back. That is no obstacle if the delete is half of a key change. */
    private @Nullable ApiException unrestorable;

    RevertPlan(Connection connection, LogStore log, Head head, long version) throws SQLException {
        this.version = version;
        catalog = head.catalog();
        var history = History.of(connection, head);
        if (version < 1 || version > head.version()) {
            throw Transactions.notFound(version);
        }
        long bytes = 0;
        int count = 0;
        try (var entries = log.open(
                connection,
                LogQuery.of(null, Position.endOf(version - 1), Position.endOf(version))
                        .inDatabase())) {
            for (var entry = entries.next(); entry != null; entry = entries.next()) {
                bytes += entry.sizeWithWholeRows();
                if (bytes > MAX_BYTES) {
                    throw new ApiException(
                            ErrorCode.TOO_LARGE,
                            "Transaction " + version + " takes over 32 MB, the most that one revert holds.",
                            "Export its changes, and undo them in SQL.");
                }
                add(connection, entry);
                count++;
            }
        }
        var tableIds =
                steps.stream().map(step -> step.shape().tableId()).distinct().toList();
        if (!Transactions.hasEntries(connection, version, count)
                || history.horizon(tableIds).version() >= version) {
            throw new ApiException(
                    ErrorCode.HISTORY_INCOMPLETE,
                    "Transaction " + version + " has been purged or archived, wholly or in part.",
                    "");
        }
        if (unrestorable != null) {
            throw unrestorable;
        }
        requireNoRewrite(connection, log, head);
        Collections.reverse(steps);
    }

    List<RevertStep> steps() {
        return steps;
    }

    /** For each key, one step from how the transaction left it to how it found it. */
    Collection<RevertStep> net() {
        var net = new LinkedHashMap<UUID, RevertStep>();
        for (var step : steps) {
            var from = step.from();
            var to = step.to();
            if (from != null && (to == null || !step.idOf(from).equals(step.idOf(to)))) {
                var left = net.getOrDefault(step.idOf(from), step).from();
                net.put(step.idOf(from), new RevertStep(step.shape(), left, null));
                from = null;
            }
            if (to != null) {
                net.merge(step.idOf(to), step.startingAt(from), (first, next) -> next.following(first));
            }
        }
        return net.values().stream()
                .filter(step -> step.from() != null || step.to() != null)
                .toList();
    }

    private void add(Connection connection, Entry entry) throws SQLException {
        if (!entry.op().changesOneRow()) {
            throw refusal(
                    "it holds a " + entry.op().label() + " of " + entry.shape().name());
        }
        var table = catalog.byId(entry.tableId()).orElseThrow();
        var form = forms.get(entry.shape().id());
        if (form == null) {
            form = formOf(entry.shape(), table, RevertTarget.computedColumns(connection, table.shape()));
            forms.put(entry.shape().id(), form);
        }
        if (entry.key() == null
                || !form.projection().names(entry.erasedColumnIds()).isEmpty()) {
            throw refusal("values of " + table.name() + " have been erased from it");
        }
        requireOldValues(entry, table, form.lacking());
        var before = form.row(entry.key(), entry.before());
        var after = form.row(entry.key(), entry.after());
        var origin = RowId.of(table.id(), Objects.requireNonNullElse(entry.previousKey(), entry.key()));
        if (entry.op() == Op.INSERT && origin.equals(justDeleted)) {
            // A key change, or a row put back under its key. Undone by a delete, it would set off that delete's
            // cascades.
            steps.add(steps.remove(steps.size() - 1).startingAt(after));
        } else {
            steps.add(new RevertStep(
                    table.shape(),
                    after,
                    before,
                    ExactValues.atStake(entry, table.shape()),
                    texts(entry, table.shape())));
        }
        justDeleted = entry.op() == Op.DELETE ? entry.rowId() : null;
    }

    private PresentForm formOf(Shape shape, Table table, List<String> computed) {
        if (table.status() != TableStatus.CAPTURING) {
            throw refusal("changes to " + table.name() + " are not being captured now");
        }
        table.requireKey();
        if (!shape.body().key().equals(table.shape().body().key())) {
            throw refusal("the key of " + table.name() + " has been replaced since");
        }
        if (shape.capture() == CaptureMode.KEYS) {
            throw refusal("the log lacks values of " + table.name() + ", which has keys capture");
        }
        var form = PresentForm.of(shape, table.shape(), computed);
        if (!Collections.disjoint(form.projection().unknown(), table.shape().keyColumns())) {
            throw refusal("the keys of " + table.name() + " have been rewritten since");
        }
        return form;
    }

    /** An update is undone in the columns that it changed, an insert needs no values, and a delete needs them all. */
    private void requireOldValues(Entry entry, Table table, List<Column> lacking) {
        // A key change does not say what else it changed. Like an update, it is taken to leave excluded columns alone.
        if (unrestorable != null
                && (entry.previousKey() == null || lacking.stream().anyMatch(Column::captured))) {
            throw unrestorable;
        }
        var missing = lacking.stream()
                .filter(column ->
                        entry.op() == Op.DELETE || entry.changedColumnIds().contains(column.id()))
                .findFirst();
        unrestorable = missing.map(column -> refusal(
                        "the log lacks the old value of " + table.name() + "." + Identifier.display(column.name())
                                + ", which is or was excluded, or has been rewritten since"))
                .orElse(null);
        if (unrestorable != null && entry.op() != Op.DELETE) {
            throw unrestorable;
        }
    }

    private Map<String, String> texts(Entry entry, Shape present) {
        var texts = new HashMap<String, String>();
        ExactValues.textsBefore(entry, present).forEach((column, text) -> {
            String name = present.name() + "." + Identifier.display(column.name());
            if (text.isNull()) {
                throw refusal("the old value of " + name + " differs from its JSON, and was too large to keep as text");
            }
            if (present.keyColumns().contains(column)) {
                throw refusal("the old value of " + name + " differs from its JSON, by which a key finds its row");
            }
            var then = entry.shape().columnById(column.id()).orElseThrow();
            if (then.history().replacements() < column.history().replacements()) {
                throw refusal(
                        "the old value of " + name + " differs from its JSON, and a label has been renamed since");
            }
            texts.put(column.name(), text.asText());
        });
        return texts;
    }

    /** Other rows are compared with the table. A deleted row would come back with values that a migration missed. */
    private void requireNoRewrite(Connection connection, LogStore log, Head head) throws SQLException {
        var tableIds = steps.stream()
                .filter(step -> step.op() == Op.INSERT)
                .map(step -> step.shape().tableId())
                .distinct()
                .toList();
        var later = LogQuery.of(tableIds, Position.endOf(version), Position.endOf(head.version()));
        try (var events = log.open(connection, later.events())) {
            for (var event = events.next(); event != null; event = events.next()) {
                if (ResetReason.VALUES_REWRITTEN.label().equals(event.reason()) && !event.resetsColumns()) {
                    throw refusal("version " + event.version() + " rewrote the rows of "
                            + event.shape().name());
                }
            }
        }
    }

    private ApiException refusal(String why) {
        return new ApiException(
                ErrorCode.CONFLICT,
                "Transaction " + version + " cannot be reverted: " + why + ".",
                "Read its changes, and undo what you can in SQL.");
    }
}
