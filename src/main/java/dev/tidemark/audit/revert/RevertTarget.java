package dev.tidemark.audit.revert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Op;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import dev.tidemark.value.json.JsonRow;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One table, as a revert reads and writes it. */
final class RevertTarget {
    /**
     * A foreign key that acts on its rows, and the test for such rows.
     *
     * @param clearedBy the columns whose update would cut those rows loose
     */
    private record Cascade(TableName child, RowFilter test, boolean onDelete, List<String> clearedBy) {}

    private static final String CASCADES = """
            select n.nspname, c.relname, c.relkind = 'p',
                   (select string_agg(format('child.%I = t.%I', child.attname, parent.attname), ' and ')
                      from unnest(k.conkey, k.confkey) pair (child_number, parent_number)
                      join pg_attribute child on (child.attrelid, child.attnum) = (k.conrelid, child_number)
                      join pg_attribute parent on (parent.attrelid, parent.attnum) = (k.confrelid, parent_number)),
                   k.confdeltype in ('c', 'n', 'd'),
                   array(select attname::text from pg_attribute
                          where k.confupdtype in ('n', 'd') and attrelid = k.confrelid and attnum = any (k.confkey))
              from pg_constraint k join pg_class c on c.oid = k.conrelid join pg_namespace n on n.oid = c.relnamespace
             where k.contype = 'f' and k.conparentid = 0
               and coalesce(pg_partition_root(k.confrelid), k.confrelid) = to_regclass(?)""";

    private final RowWriter reader;
    private final RowWriter writer;
    private final ExactValues exact;

    private final Shape shape;
    private final List<String> computed;
    private final List<Cascade> cascades;

    RevertTarget(Connection connection, Shape shape) throws SQLException {
        this.shape = shape;
        // From here on no column or foreign key comes or goes.
        Sql.execute(connection, "lock table " + shape.fromSql() + " in row exclusive mode");
        var pipeline = new Pipeline(connection);
        exact = new ExactValues(shape);
        reader = new RowWriter(shape, pipeline);
        writer = new RowWriter(exact.shapeForWriting(), pipeline);
        computed = computedColumns(connection, shape);
        cascades = Sql.list(
                connection, CASCADES, RevertTarget::cascade, shape.name().sql());
    }

    /** Stored and virtual generated columns. An identity column is not among them: it would get another value. */
    static List<String> computedColumns(Connection connection, Shape shape) throws SQLException {
        return Sql.list(
                connection,
                """
                select attname from pg_attribute
                  join pg_class c on c.oid = attrelid join pg_namespace n on n.oid = c.relnamespace
                 where n.nspname = ? and c.relname = ? and attgenerated <> ''""",
                row -> row.getString(1),
                shape.name().schema(),
                shape.name().name());
    }

    Optional<LiveRow> lock(byte[] key) throws SQLException {
        return reader.lock(RowWriter.members(key), shape.capturedColumns()).first();
    }

    /** The columns that the step overwrites, and whose JSON may hide a difference. */
    List<Column> lossyIn(RevertStep step) {
        if (step.from() == null || exact.lossy().isEmpty()) {
            return List.of();
        }
        var written = step.to() == null ? null : step.values().keySet();
        return exact.lossy().stream()
                .filter(column ->
                        !computed.contains(column.name()) && (written == null || written.contains(column.name())))
                .toList();
    }

    /** The columns that the step deletes with its row, and that the log has no values of to compare them with. */
    List<Column> uncomparedIn(RevertStep step) {
        if (step.from() == null || step.to() != null) {
            return List.of();
        }
        var compared = Set.copyOf(JsonRow.of(step.from().row()).names());
        return shape.columns().stream()
                .filter(column -> !compared.contains(column.name()) && !computed.contains(column.name()))
                .toList();
    }

    /** By name, the text of those of a locked row's values that their JSON does not spell exactly. */
    JsonNode exactTexts(byte[] key, List<Column> columns) throws SQLException {
        return ExactValues.textsIn(
                reader.beforeText(RowWriter.members(key), columns).first().orElseThrow());
    }

    void insert(Map<String, String> values) throws SQLException {
        writer.insert(exact.spell(values), List.of()).first();
    }

    /** Returns whether it found the row. */
    boolean update(byte[] key, Map<String, String> values) throws SQLException {
        return writer.update(RowWriter.members(key), exact.spell(values), Map.of(), List.of())
                .first()
                .isPresent();
    }

    void delete(byte[] key) throws SQLException {
        writer.delete(RowWriter.members(key)).first();
    }

    /** The step's values, without those that PostgreSQL computes. */
    Map<String, String> writable(RevertStep step) {
        var values = step.values();
        computed.forEach(values::remove);
        return values;
    }

    /** A table with rows that the step would delete, or cut loose from this one. */
    Optional<TableName> dependentOf(RevertStep step) throws SQLException {
        var written = step.op() == Op.UPDATE ? step.values().keySet() : Set.<String>of();
        var acting = cascades.stream()
                .filter(cascade -> step.op() == Op.DELETE
                        ? cascade.onDelete()
                        : !Collections.disjoint(cascade.clearedBy(), written))
                .toList();
        if (acting.isEmpty()) {
            return Optional.empty();
        }
        var members = RowWriter.members(step.key());
        // Only FOR UPDATE keeps new rows from referring to it meanwhile.
        var locked = "exists (select from " + shape.fromSql()
                + " own where own.tableoid = t.tableoid and own.ctid = t.ctid for update)";
        reader.read(members, List.of(), new RowFilter(locked, List.of())).first();
        for (var cascade : acting) {
            if (reader.read(members, List.of(), cascade.test()).first().isPresent()) {
                return Optional.of(cascade.child());
            }
        }
        return Optional.empty();
    }

    private static Cascade cascade(ResultSet row) throws SQLException {
        var child = new TableName(row.getString(1), row.getString(2));
        var test = "exists (select from " + (row.getBoolean(3) ? "" : "only ") + child.sql() + " child where "
                + row.getString(4) + " and (child.tableoid, child.ctid) <> (t.tableoid, t.ctid))";
        return new Cascade(child, new RowFilter(test, List.of()), row.getBoolean(5), List.of((String[])
                row.getArray(6).getArray()));
    }
}
