package dev.tidemark.rows.related;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A foreign key between two tables that have a history. One that is declared on a partition counts for its table. */
public record ForeignKey(Table child, List<String> columns, Table parent, List<String> parentColumns) {
    private static final String ALL = """
            with side as (
              select k.oid, side.is_child, n.nspname, c.relname,
                     array(select a.attname::text
                             from pg_catalog.unnest(side.numbers) with ordinality listed (number, place)
                             join pg_catalog.pg_attribute a on a.attrelid = side.relation and a.attnum = listed.number
                            order by listed.place) as names
                from pg_catalog.pg_constraint k,
                     lateral (values (true, k.conrelid, k.conkey), (false, k.confrelid, k.confkey))
                       side (is_child, relation, numbers),
                     lateral (select side.relation union select pg_catalog.pg_partition_ancestors(side.relation)) owner (id)
                join pg_catalog.pg_class c on c.oid = owner.id
                join pg_catalog.pg_namespace n on n.oid = c.relnamespace
               where k.contype = 'f' and k.conparentid = 0)
            select distinct child.nspname, child.relname, child.names, parent.nspname, parent.relname, parent.names
              from side child join side parent using (oid) where child.is_child and not parent.is_child
             order by 1, 2, 3, 4, 5, 6""";

    /** As the database declares them now. */
    public static List<ForeignKey> all(Connection connection, Catalog catalog) throws SQLException {
        return Sql.list(connection, ALL, row -> read(row, catalog)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** That one row refers to another tells the value of its columns, so those must be captured and granted. */
    public boolean isShownTo(Grant grant) {
        return grant.covers(child)
                && grant.covers(parent)
                && areCaptured(child, columns)
                && areCaptured(parent, parentColumns);
    }

    public boolean refersToOwnTable() {
        return child.id() == parent.id();
    }

    /** The ids of a shape's columns with these names, or empty if it lacks one. */
    static Optional<List<Integer>> columnIds(Shape shape, List<String> names) {
        var ids = names.stream()
                .flatMap(name -> shape.column(name).stream())
                .map(Column::id)
                .toList();
        return ids.size() == names.size() ? Optional.of(ids) : Optional.empty();
    }

    private static boolean areCaptured(Table table, List<String> columns) {
        return columns.stream()
                .allMatch(name ->
                        table.shape().column(name).filter(Column::captured).isPresent());
    }

    private static Optional<ForeignKey> read(ResultSet row, Catalog catalog) throws SQLException {
        var child = catalog.find(new TableName(row.getString(1), row.getString(2)));
        var parent = catalog.find(new TableName(row.getString(4), row.getString(5)));
        if (child.isEmpty() || parent.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ForeignKey(
                child.get(), List.of((String[]) row.getArray(3).getArray()), parent.get(), List.of((String[])
                        row.getArray(6).getArray())));
    }
}
