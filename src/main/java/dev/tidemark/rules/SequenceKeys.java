package dev.tidemark.rules;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A device that chose such a key itself would take a value that the sequence has yet to give to the application. */
public final class SequenceKeys {
    private SequenceKeys() {}

    /** The key's columns that are identity columns, or whose default draws from a sequence. */
    public static List<Column> of(Connection connection, Shape shape) throws SQLException {
        var names = Sql.list(
                connection,
                """
                select a.attname
                  from pg_catalog.pg_attribute a
                  join pg_catalog.pg_class c on c.oid = a.attrelid
                  join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                 where n.nspname = ?::name and c.relname = ?::name and a.attnum > 0
                   and (a.attidentity <> '' or exists (
                         select from pg_catalog.pg_attrdef d
                          where d.adrelid = a.attrelid and d.adnum = a.attnum
                            and pg_catalog.pg_get_expr(d.adbin, d.adrelid) like '%nextval(%'))""",
                row -> row.getString(1),
                shape.name().schema(),
                shape.name().name());
        return shape.keyColumns().stream()
                .filter(column -> names.contains(column.name()))
                .toList();
    }
}
