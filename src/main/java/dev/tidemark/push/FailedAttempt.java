package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import dev.tidemark.push.message.PushConflict;
import dev.tidemark.push.message.PushResult;
import dev.tidemark.push.message.PushedRow;
import dev.tidemark.push.step.Edit;
import dev.tidemark.push.step.StepReader.Plan;
import dev.tidemark.push.write.Attempt;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.rules.WriteOp;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Works out what a failed statement means for its transaction, which has been rolled back. */
record FailedAttempt(Connection connection, Plan plan, Attempt attempt, DatabaseException failure) {
    private static final String UNIQUE_VIOLATION = "23505";

    /** Reads the row after the rollback, so that the answer has nothing that this transaction wrote. */
    static PushResult conflict(Plan plan, Edit edit, PushConflict conflict) throws SQLException {
        var target = edit.target();
        byte[] key = Objects.requireNonNull(edit.sentKey());
        var row = new PushedRow(
                edit.index(),
                target.shape().name(),
                new String(key, StandardCharsets.UTF_8),
                target.visibleRow(RowWriter.members(key)).orElse(null),
                List.of());
        return PushResult.conflict(plan.id(), conflict, target.forDevice(row));
    }

    PushResult result(boolean ranAsRole) throws SQLException {
        if (failure.sqlState().equals(UNIQUE_VIOLATION)) {
            var insert = attempt.pendingInsert().orElse(null);
            if (insert != null && keyExists(insert)) {
                return conflict(
                        plan, insert, new PushConflict(insert.index(), PushConflict.ConflictType.EXISTS, List.of()));
            }
            var keyless = attempt.pendingKeylessInsert().orElse(null);
            if (keyless != null && drewATakenKey(keyless)) {
                return PushResult.retry(
                        plan.id(),
                        Problem.of(
                                ErrorCode.UNAVAILABLE,
                                "The key that the table's sequence gave was taken. Send the transaction again."));
            }
        }
        return ranAsRole && Failures.isDenial(failure) && serviceHasItsPrivileges()
                ? Failures.denied(plan.id())
                : Failures.explain(plan.id(), failure, plan.edits());
    }

    private static boolean keyExists(Edit insert) throws SQLException {
        return insert.target()
                .writer()
                .read(insert.row(), List.of(), RowFilter.ALL)
                .first()
                .isPresent();
    }

    /** The driver does not say which statement failed, and the service's own reads and locks run between the role's. */
    private boolean serviceHasItsPrivileges() throws SQLException {
        var locked = plan.edits().stream()
                .filter(edit -> edit.op() != WriteOp.INSERT)
                .map(edit -> edit.target().shape().name().sql());
        var read =
                plan.edits().stream().map(edit -> edit.target().shape().name().sql());
        return Sql.one(
                connection,
                """
                select not exists (select from pg_catalog.unnest(?::text[]) name
                                    where not pg_catalog.has_any_column_privilege(name, 'select'))
                   and not exists (select from pg_catalog.unnest(?::text[]) name
                                    where not pg_catalog.has_any_column_privilege(name, 'update'))""",
                row -> row.getBoolean(1),
                read.distinct().toArray(String[]::new),
                locked.distinct().toArray(String[]::new));
    }

    /**
     * Whether the violated unique index has a column that the insert left to a sequence. Another writer chose that value
     * by hand, so the insert is not at fault, and will draw a new one.
     */
    private boolean drewATakenKey(Edit insert) throws SQLException {
        var report = failure.serverError().orElseThrow();
        return Sql.one(
                connection,
                """
                select exists (
                  select from pg_catalog.pg_index i
                    join pg_catalog.pg_class c on c.oid = i.indexrelid
                    join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                    join pg_catalog.pg_attribute a on a.attrelid = i.indrelid and a.attnum = any (i.indkey)
                    join pg_catalog.pg_attribute own on own.attrelid = pg_catalog.to_regclass(?) and own.attname = a.attname
                   where n.nspname = ? and c.relname = ?
                     and own.attrelid = coalesce(pg_catalog.pg_partition_root(i.indrelid)::oid, i.indrelid)
                     and a.attname::text <> all (?::text[])
                     and not own.attisdropped
                     and pg_catalog.pg_get_serial_sequence(own.attrelid::regclass::text, own.attname) is not null)""",
                row -> row.getBoolean(1),
                insert.target().shape().name().sql(),
                report.getSchema(),
                report.getConstraint(),
                insert.row().keySet().toArray(String[]::new));
    }
}
