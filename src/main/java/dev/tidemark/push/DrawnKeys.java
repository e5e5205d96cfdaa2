package dev.tidemark.push;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.db.Sql;
import dev.tidemark.push.write.Edit;
import java.sql.Connection;
import java.sql.SQLException;

/** A sequence can draw a key that another writer chose by hand. The insert is not at fault, and will draw a new one. */
final class DrawnKeys {
    private DrawnKeys() {}

    /** Whether the violated unique index has a column that the insert left to a sequence. */
    static boolean collided(Connection connection, Edit insert, DatabaseException violation) throws SQLException {
        var report = violation.serverError().orElseThrow();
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
