package dev.tidemark.audit.revert;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Carries out a plan in the caller's transaction. */
final class RevertRun {
    private static final Set<String> MAY_PASS_LATER = Set.of("23503", "23505", "23P01", "23001");

    private final Connection connection;
    private final RevertPlan plan;
    private final HiddenChanges hidden;
    private final Map<Integer, RevertTarget> targets = new HashMap<>();

    /** Each row's steps that are still to do, in order. */
    private final Map<UUID, ArrayDeque<RevertStep>> queues = new HashMap<>();

    RevertRun(Connection connection, RevertPlan plan, HiddenChanges hidden) {
        this.hidden = hidden;
        this.connection = connection;
        this.plan = plan;
    }

    void run() throws SQLException {
        var net = plan.net();
        var conflicts = new ArrayList<RevertConflict.Row>();
        for (var step : net) {
            if (conflicts.size() < RevertConflict.MAX_ROWS) {
                check(step).ifPresent(conflicts::add);
            }
        }
        if (conflicts.isEmpty()) {
            conflicts.addAll(hiddenConflicts(net));
        }
        if (!conflicts.isEmpty()) {
            throw new RevertConflict(conflicts);
        }
        applyAll();
        for (var step : net) {
            settle(step);
        }
        // So that a dry run meets deferred constraints too.
        Sql.execute(connection, "set constraints all immediate");
    }

    /** Locks the row, and compares what the revert would overwrite with what the transaction left. */
    private Optional<RevertConflict.Row> check(RevertStep net) throws SQLException {
        var live = target(net).lock(net.key()).orElse(null);
        if (net.from() == null || live == null) {
            return (net.from() == null) == (live == null)
                    ? Optional.empty()
                    : Optional.of(RevertConflict.Row.of(net, live == null ? "deleted" : "inserted again", null));
        }
        var changed = target(net)
                .writable(new RevertStep(net.shape(), live, net.from()))
                .keySet();
        if (net.to() != null) {
            changed.retainAll(net.values().keySet());
        }
        return changed.isEmpty()
                ? Optional.empty()
                : Optional.of(RevertConflict.Row.of(net, "changed", List.copyOf(changed)));
    }

    private List<RevertConflict.Row> hiddenConflicts(Collection<RevertStep> net) throws SQLException {
        var atRisk = new ArrayList<RevertStep>();
        for (var step : net) {
            if (!target(step).lossyIn(step).isEmpty()
                    || !target(step).uncomparedIn(step).isEmpty()) {
                atRisk.add(step);
            }
        }
        if (atRisk.isEmpty()) {
            return List.of();
        }
        var until = hidden.sealAll();
        return LogStore.byIndex(connection, indexed -> {
            var conflicts = new ArrayList<RevertConflict.Row>();
            for (var step : atRisk) {
                var changed = hidden.in(step, target(step), until);
                if (!changed.isEmpty() && conflicts.size() < RevertConflict.MAX_ROWS) {
                    conflicts.add(RevertConflict.Row.of(step, "changed", changed));
                }
            }
            return conflicts;
        });
    }

    /**
     * The reverse of the log's order is nearly always valid, but a cascade is logged after its cause. So a step that a
     * constraint refuses waits for the next pass, which goes the other way.
     */
    private void applyAll() throws SQLException {
        List<RevertStep> pending = plan.steps();
        for (var step : pending) {
            step.rowIds()
                    .forEach(id -> queues.computeIfAbsent(id, unused -> new ArrayDeque<>(1))
                            .add(step));
        }
        for (int pass = 0; !pending.isEmpty(); pass++) {
            var left = new ArrayList<RevertStep>();
            var obstacles = new ArrayList<RevertConflict.Row>();
            // At first one refusal speaks for the table's other steps, which spares the server an error for each.
            var refused = new HashSet<Map.Entry<Shape, Op>>();
            boolean thorough = pass >= 2;
            for (var step : pending) {
                var kind = Map.entry(step.shape(), step.op());
                if (!isNext(step) || (!thorough && refused.contains(kind))) {
                    left.add(step);
                    continue;
                }
                var obstacle = attempt(step);
                if (obstacle.isEmpty()) {
                    step.rowIds()
                            .forEach(
                                    id -> Objects.requireNonNull(queues.get(id)).remove());
                } else {
                    left.add(step);
                    refused.add(kind);
                    obstacles.add(RevertConflict.Row.of(step, obstacle.get(), null));
                }
            }
            if (thorough && left.size() == pending.size()) {
                throw new RevertConflict(obstacles.subList(0, Math.min(obstacles.size(), RevertConflict.MAX_ROWS)));
            }
            Collections.reverse(left);
            pending = left;
        }
    }

    private boolean isNext(RevertStep step) {
        return step.rowIds().stream()
                .allMatch(
                        id -> step.equals(Objects.requireNonNull(queues.get(id)).peek()));
    }

    /** Returns what is in the way, having changed nothing. */
    private Optional<String> attempt(RevertStep step) throws SQLException {
        var savepoint = connection.setSavepoint();
        Optional<String> obstacle;
        try {
            obstacle = apply(step);
        } catch (SQLException failure) {
            if (!MAY_PASS_LATER.contains(Objects.toString(failure.getSQLState()))) {
                throw failure;
            }
            connection.rollback(savepoint);
            obstacle = Optional.of("refused by " + Reverts.culprit(new DatabaseException(failure)));
        }
        connection.releaseSavepoint(savepoint);
        return obstacle;
    }

    /** A cascade or one of the application's triggers may have done the step already. */
    private Optional<String> apply(RevertStep step) throws SQLException {
        var target = target(step);
        var dependent = target.dependentOf(step);
        if (dependent.isPresent()) {
            return Optional.of("rows of " + dependent.get() + " refer to it");
        }
        var to = step.to();
        if (to == null) {
            target.delete(step.key());
        } else if (step.from() == null) {
            target.insert(target.writable(step));
        } else if (!target.writable(step).isEmpty()
                && !target.update(step.key(), target.writable(step))
                && target.lock(to.key()).isEmpty()) {
            return Optional.of("deleted");
        }
        return Optional.empty();
    }

    /** The application's triggers react to the steps, and may adjust a total that was already put back, or skip a write. */
    private void settle(RevertStep net) throws SQLException {
        var target = target(net);
        var live = target.lock(net.key()).orElse(null);
        if ((live == null) != (net.to() == null)) {
            throw new RevertConflict(List.of(RevertConflict.Row.of(net, "a trigger or policy undid the revert", null)));
        }
        if (live != null) {
            var values = target.writable(net.correcting(live));
            values.keySet().retainAll(net.values().keySet());
            if (!values.isEmpty()) {
                target.update(net.key(), values);
            }
        }
    }

    private RevertTarget target(RevertStep step) throws SQLException {
        var target = targets.get(step.shape().tableId());
        if (target == null) {
            target = new RevertTarget(connection, step.shape());
            targets.put(step.shape().tableId(), target);
        }
        return target;
    }
}
