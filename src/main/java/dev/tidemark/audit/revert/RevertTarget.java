package dev.tidemark.audit.revert;

import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.rows.LiveRow;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One table, as a revert reads and writes it. */
final class RevertTarget {
    /** A foreign key whose rows a delete would take along or alter, and the test for such rows. */
    private record Cascade(TableName child, RowFilter test) {}

    private static final String CASCADES = """
            select n.nspname, c.relname, c.relkind = 'p',
                   (select string_agg(format('child.%I = t.%I', child.attname, parent.attname), ' and ')
                      from unnest(k.conkey, k.confkey) pair (child_number, parent_number)
                      join pg_attribute child on (child.attrelid, child.attnum) = (k.conrelid, child_number)
                      join pg_attribute parent on (parent.attrelid, parent.attnum) = (k.confrelid, parent_number))
              from pg_constraint k join pg_class c on c.oid = k.conrelid join pg_namespace n on n.oid = c.relnamespace
             where k.contype = 'f' and k.confdeltype in ('c', 'n', 'd') and k.conparentid = 0
               and coalesce(pg_partition_root(k.confrelid), k.confrelid) = to_regclass(?)""";

    final RowWriter writer;

    private final Shape shape;
    private final List<String> computed;
    private final List<Cascade> cascades;

    RevertTarget(Connection connection, Shape shape) throws SQLException {
        this.shape = shape;
        // From here on no column or foreign key comes or goes.
        Sql.execute(connection, "lock table " + shape.fromSql() + " in row exclusive mode");
        writer = new RowWriter(shape, new Pipeline(connection));
        computed = Sql.list(
                connection,
                "select attname from pg_attribute where attrelid = to_regclass(?) and attgenerated <> ''",
                row -> row.getString(1),
                shape.name().sql());
        cascades = Sql.list(
                connection, CASCADES, RevertTarget::cascade, shape.name().sql());
    }

    Optional<LiveRow> lock(byte[] key) throws SQLException {
        return writer.lock(RowWriter.members(key), shape.capturedColumns()).first();
    }

    /** The step's values, without those that PostgreSQL computes. */
    Map<String, String> writable(RevertStep step) {
        var values = step.values();
        computed.forEach(values::remove);
        return values;
    }

    /** A table with rows that deleting this one would delete or alter. */
    Optional<TableName> dependentOf(byte[] key) throws SQLException {
        if (cascades.isEmpty()) {
            return Optional.empty();
        }
        var members = RowWriter.members(key);
        // Only FOR UPDATE keeps new rows from referring to it meanwhile.
        var locked = "exists (select from " + shape.fromSql()
                + " own where own.tableoid = t.tableoid and own.ctid = t.ctid for update)";
        writer.read(members, List.of(), new RowFilter(locked, List.of())).first();
        for (var cascade : cascades) {
            if (writer.read(members, List.of(), cascade.test()).first().isPresent()) {
                return Optional.of(cascade.child());
            }
        }
        return Optional.empty();
    }

    private static Cascade cascade(ResultSet row) throws SQLException {
        var child = new TableName(row.getString(1), row.getString(2));
        var test = "exists (select from " + (row.getBoolean(3) ? "" : "only ") + child.sql() + " child where "
                + row.getString(4) + " and (child.tableoid, child.ctid) <> (t.tableoid, t.ctid))";
        return new Cascade(child, new RowFilter(test, List.of()));
    }
}
