package dev.tidemark.push.write;

import dev.tidemark.catalog.Column;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.push.message.PushConflict;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.value.json.JsonRow;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One try at a transaction's edits, inside a database transaction that the caller begins and ends. */
public final class Attempt {
    /** Ends an attempt that met a row other than the one it expected. */
    public static final class Conflicted extends RuntimeException {
        public final transient Edit edit;
        public final transient PushConflict conflict;

        Conflicted(Edit edit, PushConflict.ConflictType type, List<String> columns) {
            super(null, null, false, false);
            this.edit = edit;
            conflict = new PushConflict(edit.index(), type, columns);
        }
    }

    /** An edit's write. Its statement stays queued as long as possible, to share a round trip with what follows. */
    private static final class Write {
        final Edit edit;
        final @Nullable LiveRow before;
        /** Where the row is expected, and once the statement has answered, where it is. */
        byte @Nullable [] key;

        Pipeline.@Nullable Result<LiveRow> statement;

        Write(
                Edit edit,
                @Nullable LiveRow before,
                byte @Nullable [] key,
                Pipeline.@Nullable Result<LiveRow> statement) {
            this.edit = edit;
            this.before = before;
            this.key = key;
            this.statement = statement;
        }

        boolean inserts() {
            return before == null && statement != null;
        }
    }

    private static final long MAX_ROW_BYTES = 32 << 20;

    // A plan made while a table was nearly empty would scan it for each new row. No trigger runs after this is set.
    private static final String USE_INDEXES =
            "select pg_catalog.set_config('enable_seqscan', 'off', true), pg_catalog.set_config('jit', 'off', true)";

    private final Pipeline pipeline;
    private final Merge merge;
    private final PriorMemberships memberships;
    private final List<Write> writes = new ArrayList<>();
    private final Set<UUID> touched = new HashSet<>();
    private final Set<UUID> inserted = new HashSet<>();
    private @Nullable Edit inserting;
    private long rowBytes;

    public Attempt(Pipeline pipeline, Merge merge, PriorMemberships memberships) {
        this.pipeline = pipeline;
        this.merge = merge;
        this.memberships = memberships;
    }

    /** Applies the edits and checks the rows that they leave. Returns one answer for each. */
    public List<PushedRow> apply(List<Edit> edits) throws SQLException {
        for (Edit edit : edits) {
            settleLast();
            writes.add(edit.mutation().op() == WriteOp.INSERT ? insert(edit) : change(edit));
        }
        // Deferred triggers can still change rows, so they run before the last look.
        pipeline.execute("set constraints all immediate");
        if (writes.stream().anyMatch(Write::inserts)) {
            pipeline.execute(USE_INDEXES);
        }
        var keys = new ArrayList<byte @Nullable []>();
        var looks = new ArrayList<Pipeline.@Nullable Result<LiveRow>>();
        for (Write write : writes) {
            keys.add(write.key);
            looks.add(look(write));
        }
        settleLast();
        var rows = new ArrayList<PushedRow>();
        for (int i = 0; i < writes.size(); i++) {
            var write = writes.get(i);
            boolean asExpected = Arrays.equals(keys.get(i), write.key);
            var look = asExpected ? looks.get(i) : look(write);
            rows.add(answer(write, look == null ? null : look.first().orElse(null)));
        }
        return rows;
    }

    /** The rows that the edits named or wrote. */
    public Set<UUID> touched() {
        return touched;
    }

    /** The insert whose answer was awaited, unless this attempt has itself written a row with its key. */
    public Optional<Edit> pendingInsert() {
        return Optional.ofNullable(inserting);
    }

    /** The insert whose answer was awaited, if it left its key to the database. */
    public Optional<Edit> pendingKeylessInsert() {
        var last = writes.isEmpty() ? null : writes.get(writes.size() - 1);
        return last != null && last.key == null ? Optional.of(last.edit) : Optional.empty();
    }

    private Write insert(Edit edit) throws SQLException {
        var target = edit.target();
        requireWritableOnceSet(edit, edit.row());
        byte[] key = edit.sentKey();
        inserting = key == null || touched.contains(target.rowId(key)) ? null : edit;
        memberships.beforeWrite();
        return new Write(edit, null, key, target.writer().insert(edit.row(), target.tested()));
    }

    private Write change(Edit edit) throws SQLException {
        var target = edit.target();
        var mutation = edit.mutation();
        var before = target.writer()
                .lock(mutation.givenKey(), target.needed())
                .first()
                .filter(row -> meets(target.rule().where(), target, row.row()))
                .orElse(null);
        if (before == null) {
            return changeMissing(edit);
        }
        count(before);
        requireWritable(target, before.row());
        // Nobody else can have written a row that this transaction inserted.
        if (!mutation.force() && !inserted.contains(target.rowId(before.key()))) {
            var columns = merge.conflicts(edit, before);
            if (!columns.isEmpty()) {
                throw new Conflicted(edit, PushConflict.ConflictType.CHANGED, columns);
            }
        }
        touched.add(target.rowId(before.key()));
        if (mutation.op() == WriteOp.DELETE) {
            memberships.beforeWrite();
            return new Write(edit, before, before.key(), target.writer().delete(mutation.givenKey()));
        }
        if (mutation.givenValues().isEmpty()) {
            return new Write(edit, before, before.key(), null);
        }
        var stored = JsonRow.of(before.row());
        var expected = new HashMap<>(mutation.givenValues());
        target.tested().forEach(column -> expected.computeIfAbsent(column.name(), stored::raw));
        requireWritableOnceSet(edit, expected);
        memberships.beforeWrite();
        var update = target.writer().update(mutation.givenKey(), mutation.givenValues(), target.tested());
        return new Write(edit, before, before.key(), update);
    }

    /** A hidden row counts as missing, so that no answer tells the two apart. */
    private Write changeMissing(Edit edit) throws SQLException {
        if (edit.mutation().upsert()) {
            edit.requireAllowed(WriteOp.INSERT);
            return insert(edit);
        }
        if (edit.mutation().op() == WriteOp.UPDATE) {
            throw new Conflicted(edit, PushConflict.ConflictType.MISSING, List.of());
        }
        return new Write(edit, null, edit.sentKey(), null);
    }

    private void settleLast() throws SQLException {
        if (writes.isEmpty()) {
            return;
        }
        var write = writes.get(writes.size() - 1);
        var target = write.edit.target();
        // A trigger may skip the write, and then no row comes back.
        var written = write.statement == null ? null : write.statement.first().orElse(null);
        inserting = null;
        if (written == null && write.inserts()) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN, "A trigger on " + target.shape().name() + " skipped the insert.", "");
        }
        if (written != null && write.edit.mutation().op() != WriteOp.DELETE) {
            requireWritable(target, written.row());
            write.key = written.key();
        }
        var rowId = target.rowId(Objects.requireNonNull(write.key));
        touched.add(rowId);
        if (write.inserts()) {
            inserted.add(rowId);
        }
    }

    private Pipeline.@Nullable Result<LiveRow> look(Write write) throws SQLException {
        if (write.key == null || (write.before == null && !write.inserts())) {
            return null;
        }
        var target = write.edit.target();
        return target.writer().read(RowWriter.members(write.key), target.needed(), RowFilter.ALL);
    }

    private PushedRow answer(Write write, @Nullable LiveRow after) {
        var target = write.edit.target();
        boolean deletes = write.edit.mutation().op() == WriteOp.DELETE;
        // A trigger may turn a delete into an update, which is free to take the row out of view.
        if (after != null && !deletes) {
            requireWritable(target, after.row());
        }
        String key = new String(Objects.requireNonNull(write.key), StandardCharsets.UTF_8);
        if (after == null || (deletes && !meets(target.rule().where(), target, after.row()))) {
            return new PushedRow(write.edit.index(), target.shape().name(), key, null, List.of());
        }
        return new PushedRow(
                write.edit.index(),
                target.shape().name(),
                key,
                target.show(after.row()),
                changed(target, write.before, after));
    }

    private static List<String> changed(Target target, @Nullable LiveRow before, LiveRow after) {
        if (before == null) {
            return target.visibleNames();
        }
        var old = JsonRow.of(before.row());
        var now = JsonRow.of(after.row());
        return IntStream.range(0, now.size())
                .filter(i -> !old.sameValue(i, now, i))
                .mapToObj(now::name)
                .filter(target.visible()::containsKey)
                .toList();
    }

    /**
     * Refuses before the write what would be refused after it. Otherwise a constraint would answer first, and tell a
     * user which values other users' rows have.
     */
    private void requireWritableOnceSet(Edit edit, Map<String, String> values) {
        var target = edit.target();
        var known = new ArrayList<>(target.tested());
        var decidable = target.writable();
        if (known.removeIf(column -> !values.containsKey(column.name()))) {
            var knownIds = known.stream().map(Column::id).toList();
            decidable = decidable.mapTests(
                    test -> test.columnIds().allMatch(knownIds::contains) ? test : new Condition.All());
        }
        if (!meets(decidable, target, target.canonical(known, values))) {
            throw outsideRule(target);
        }
    }

    private void requireWritable(Target target, byte[] row) {
        if (!meets(target.writable(), target, row)) {
            throw outsideRule(target);
        }
    }

    private boolean meets(Condition condition, Target target, byte[] row) {
        return condition.matches(target.shape(), JsonRow.of(row), memberships);
    }

    private void count(LiveRow row) {
        rowBytes += row.row().length;
        if (rowBytes > MAX_ROW_BYTES) {
            throw new ApiException(
                    ErrorCode.TOO_LARGE,
                    "The rows of this transaction hold more than " + (MAX_ROW_BYTES >> 20) + " MB.",
                    "Change fewer rows at once, or leave the large column out of the collection.");
        }
    }

    private static ApiException outsideRule(Target target) {
        return new ApiException(
                ErrorCode.FORBIDDEN,
                "The collection's rule for " + target.shape().name() + " does not let this user write the row.",
                "The row must satisfy the rule both before and after the change.");
    }
}
