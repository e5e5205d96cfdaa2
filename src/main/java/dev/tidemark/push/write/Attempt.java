package dev.tidemark.push.write;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.CallResult;
import dev.tidemark.push.message.PushConflict;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.step.Call;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.NewRow;
import dev.tidemark.push.step.PushStep;
import dev.tidemark.push.step.StepReader.Plan;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.value.json.JsonRow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One try at a transaction's steps, inside a database transaction that the caller begins and ends. */
public final class Attempt {
    /** Ends an attempt that met a row other than the one it expected. */
    public static final class Conflicted extends RuntimeException {
        public final transient Edit edit;
        public final transient PushConflict conflict;

        Conflicted(Edit edit, PushConflict.ConflictType type, List<String> columns) {
            super(null, null, false, false);
            this.edit = edit;
            conflict = new PushConflict(
                    edit.index(),
                    type,
                    columns.stream().map(edit.target()::deviceName).toList());
        }
    }

    /**
     * What an attempt did.
     *
     * @param rows one for each edit, under the tables' own column names
     * @param touched the rows that the edits named or wrote
     */
    public record Outcome(
            List<PushedRow> rows, List<CallResult> calls, Map<String, NewRow> newRows, Set<UUID> touched) {}

    private static final long MAX_BYTES = 32 << 20;

    // A plan made while a table was nearly empty would scan it for each new row. No trigger runs after this is set.
    private static final String USE_INDEXES =
            "select pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)";

    private final Pipeline pipeline;
    private final Merge merge;
    private final Map<String, NewRow> earlierRows;
    private final RunAs runAs;
    private final boolean insertsUnseen;
    private final PriorMemberships prior;
    private final Parents parents;
    private final List<Write> writes = new ArrayList<>();
    private final List<CallResult> calls = new ArrayList<>();
    private final Map<String, NewRow> newRows = new LinkedHashMap<>();
    /** By ref, the keys that a sequence gave in this transaction. */
    private final Map<String, String> drawnKeys = new HashMap<>();

    private final Set<UUID> touched = new HashSet<>();
    private final Set<UUID> inserted = new HashSet<>();
    /** The write whose statement has yet to answer. */
    private @Nullable Write pending;
    /** The writes before this one were checked for the last time before a call. */
    private int firstUnchecked;

    private long bytes;

    /**
     * Takes the rows that the sender's earlier transactions inserted, by ref.
     *
     * @param insertsUnseen whether to insert by {@link UnseenInsert}
     */
    public Attempt(
            Pipeline pipeline,
            Merge merge,
            Map<String, NewRow> earlierRows,
            @Nullable String role,
            boolean insertsUnseen) {
        this.insertsUnseen = insertsUnseen;
        this.pipeline = pipeline;
        this.merge = merge;
        this.earlierRows = earlierRows;
        runAs = new RunAs(pipeline, role);
        prior = new PriorMemberships(pipeline);
        parents = new Parents(prior);
    }

    /** Applies the steps and checks the rows that they leave. Throws {@link PriorMemberships.AskedTooLate} only if not whole. */
    public Outcome apply(Plan plan, boolean wholeMemberships) throws SQLException {
        if (wholeMemberships) {
            prior.loadWhole(plan.edits());
        } else {
            prior.askAhead(plan.edits().stream().map(this::resolvedIfEarlier).toList());
        }
        for (PushStep step : plan.steps()) {
            settle();
            var resolved = step.resolve(ref -> Objects.requireNonNull(newRows.getOrDefault(ref, earlierRows.get(ref))));
            if (resolved instanceof Edit edit) {
                noteNewKeys(edit);
                var check = new RuleCheck(edit, parents.soFar());
                pending = edit.op() == WriteOp.INSERT ? insert(check) : change(check);
                writes.add(pending);
            } else {
                call((Call) resolved);
            }
        }
        // Deferred triggers can still change rows, so they run before the last look.
        runAs.collectionRole();
        pipeline.execute("set constraints all immediate");
        if (writes.stream().anyMatch(Write::inserts)) {
            pipeline.execute(USE_INDEXES);
        }
        var after = lookAndCheck(0);
        var rows = new ArrayList<PushedRow>();
        for (Write write : writes) {
            rows.add(write.answer(after.get(write), parents.soFar()));
        }
        return new Outcome(rows, calls, newRows, touched);
    }

    public boolean hasInsertedWithReturning() {
        return !insertsUnseen && writes.stream().anyMatch(Write::inserts);
    }

    /** The insert whose answer was awaited, unless this attempt has itself written a row with its key. */
    public Optional<Edit> pendingInsert() {
        return Optional.ofNullable(pending)
                .filter(write -> write.inserts() && write.key != null && !touched.contains(write.rowId()))
                .map(write -> write.edit);
    }

    /** The insert whose answer was awaited, if it left its key to the database. */
    public Optional<Edit> pendingKeylessInsert() {
        return Optional.ofNullable(pending).filter(write -> write.key == null).map(write -> write.edit);
    }

    private Edit resolvedIfEarlier(Edit edit) {
        return !earlierRows.isEmpty() && edit.mutation().usedRefs().allMatch(earlierRows::containsKey)
                ? edit.resolve(ref -> Objects.requireNonNull(earlierRows.get(ref)))
                : edit;
    }

    private void noteNewKeys(Edit edit) {
        edit.valueRefs().forEach((column, ref) -> {
            if (drawnKeys.containsKey(ref)) {
                prior.noteNewKey(edit.target(), column, drawnKeys.get(ref));
            }
        });
    }

    private Write insert(RuleCheck check) throws SQLException {
        var edit = check.edit();
        var row = edit.row();
        check.requireInsertMayPass(row);
        byte[] key = edit.sentKey();
        beforeWrite();
        return new Write(
                check,
                null,
                key,
                insertsUnseen
                        ? new UnseenInsert(pipeline, runAs).queue(edit.target(), row)
                        : edit.target().writer().insert(row, edit.target().tested()));
    }

    private Write change(RuleCheck check) throws SQLException {
        var edit = check.edit();
        var target = edit.target();
        runAs.service();
        var before = target.writer().lock(edit.key(), target.needed()).first().orElse(null);
        var stored = before == null ? null : JsonRow.of(before.row());
        var grant = stored == null ? null : check.grantFor(stored).orElse(null);
        if (before == null || stored == null || grant == null) {
            return changeMissing(check);
        }
        count(before.row().length);
        check.requireMayChange(grant, stored);
        // Nobody else can have written a row that this transaction inserted.
        if (!edit.mutation().force() && !inserted.contains(target.rowId(before.key()))) {
            var columns = merge.conflicts(edit, grant, before);
            if (!columns.isEmpty()) {
                throw new Conflicted(edit, PushConflict.ConflictType.CHANGED, columns);
            }
        }
        touched.add(target.rowId(before.key()));
        // A trigger may turn a delete into an update, which is free to take the row out of view.
        if (edit.op() == WriteOp.DELETE) {
            beforeWrite();
            return new Write(check, before, before.key(), target.writer().delete(edit.key()));
        }
        check.requireUpdateMayPass(grant, stored);
        Pipeline.Result<LiveRow> update = null;
        if (!edit.values().isEmpty() || !edit.add().isEmpty()) {
            beforeWrite();
            update = target.writer().update(edit.key(), edit.values(), edit.add(), target.tested());
        }
        var write = new Write(check, before, before.key(), update);
        write.required = grant.after(WriteOp.UPDATE);
        return write;
    }

    /** A hidden row counts as missing, so that no answer tells the two apart. */
    private Write changeMissing(RuleCheck check) throws SQLException {
        var edit = check.edit();
        if (edit.mutation().upsert()) {
            return insert(check);
        }
        if (edit.op() == WriteOp.UPDATE) {
            throw new Conflicted(edit, PushConflict.ConflictType.MISSING, List.of());
        }
        return new Write(check, null, edit.sentKey(), null);
    }

    /** A function may take a row out of its rule, as by closing an order. So the rows are checked before it runs. */
    private void call(Call call) throws SQLException {
        lookAndCheck(firstUnchecked);
        firstUnchecked = writes.size();
        beforeWrite();
        var result = call.run(pipeline);
        count(result.result().length());
        calls.add(result);
    }

    private void beforeWrite() throws SQLException {
        prior.beforeWrite();
        runAs.collectionRole();
    }

    /** Waits for the last write's statement, and checks the row that it gave back. */
    private void settle() throws SQLException {
        var write = pending;
        if (write == null) {
            return;
        }
        var written = write.statement == null ? null : write.statement.first().orElse(null);
        pending = null;
        if (written == null && write.statement != null) {
            requireSkipIsHarmless(write);
        }
        if (written != null && write.edit.op() != WriteOp.DELETE) {
            var row = JsonRow.of(written.row());
            write.key = written.key();
            if (write.inserts()) {
                admit(write, row, written.key());
            } else {
                write.check.require(Objects.requireNonNull(write.required), row);
            }
        }
        touched.add(write.rowId());
    }

    private void admit(Write write, JsonRow row, byte[] key) {
        var shape = write.edit.target().shape();
        var made = NewRow.of(shape, key, write.edit.row().keySet());
        var first = made.key().get(0);
        // Another default, such as the user's id, may give a value that earlier rows already refer to.
        boolean drawn = made.key().size() == 1
                && first.generated()
                && write.edit.sequenceKeys().contains(first.name());
        if (drawn) {
            prior.noteNewKey(write.edit.target(), first.name(), first.json());
        }
        write.required = write.check.grantForInserted(row).after(WriteOp.INSERT);
        inserted.add(write.rowId());
        parents.add(shape, row);
        String ref = write.edit.mutation().madeRef();
        if (ref != null) {
            newRows.put(ref, made);
            if (drawn) {
                drawnKeys.put(ref, first.json());
            }
        }
    }

    /**
     * No row comes back if a trigger skips the write, perhaps to do something else in its place. None comes back either
     * if a policy hides the row from the collection's role, and that must not pass for success.
     */
    private void requireSkipIsHarmless(Write write) throws SQLException {
        var table = write.edit.target().shape().name();
        if (write.before == null) {
            throw new ApiException(ErrorCode.FORBIDDEN, "A trigger on " + table + " skipped the insert.", "");
        }
        if (runAs.hasRole()) {
            runAs.service();
            var now = Objects.requireNonNull(write.look()).first().orElse(null);
            if (now != null && Arrays.equals(now.row(), write.before.row()) && Merge.wouldChange(write.edit, now)) {
                throw new ApiException(
                        ErrorCode.FORBIDDEN,
                        "A policy or trigger on " + table + " does not let this user write the row.",
                        "");
            }
        }
    }

    /** Reads the rows of the writes from that one on. Each row must meet what its last write requires. */
    private Map<Write, JsonRow> lookAndCheck(int from) throws SQLException {
        runAs.service();
        var some = writes.subList(from, writes.size());
        var keys = new ArrayList<byte @Nullable []>();
        var looks = new ArrayList<Pipeline.@Nullable Result<LiveRow>>();
        for (Write write : some) {
            keys.add(write.key);
            looks.add(write.look());
        }
        settle();
        var rows = new HashMap<Write, JsonRow>();
        var checked = new HashSet<UUID>();
        for (int i = some.size() - 1; i >= 0; i--) {
            var write = some.get(i);
            var look = Arrays.equals(keys.get(i), write.key) ? looks.get(i) : write.look();
            var row = look == null
                    ? null
                    : look.first().map(found -> JsonRow.of(found.row())).orElse(null);
            if (row != null) {
                rows.put(write, row);
                if (checked.add(write.rowId()) && write.required != null && from + i >= firstUnchecked) {
                    write.check.require(write.required, row);
                }
            }
        }
        return rows;
    }

    private void count(long size) {
        bytes += size;
        if (bytes > MAX_BYTES) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The rows of this transaction hold more than " + (MAX_BYTES >> 20) + " MB.",
                    "Change fewer rows at once, or leave the large column out of the collection.");
        }
    }
}
