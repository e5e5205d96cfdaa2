package dev.tidemark.rules.admin;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.rules.RuledTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Describes tables to a device, with the foreign keys by which it can tell that one queued row needs another. */
final class References {
    private record ForeignKey(TableName from, List<String> columns, TableName to, List<String> targets) {}

    private References() {}

    /** Takes tables that are bound to the caller. */
    static CollectionTables among(Connection connection, List<RuledTable> tables) throws SQLException {
        var foreignKeys = Sql.list(
                connection,
                """
                select n.nspname, c.relname, pairs.columns, pn.nspname, p.relname, pairs.targets
                  from unnest(?::text[], ?::text[]) listed (schema_name, table_name)
                  join pg_catalog.pg_namespace n on n.nspname = listed.schema_name::name
                  join pg_catalog.pg_class c on c.relnamespace = n.oid and c.relname = listed.table_name::name
                  join pg_catalog.pg_constraint k on k.conrelid = c.oid and k.contype = 'f'
                  join pg_catalog.pg_class p on p.oid = k.confrelid
                  join pg_catalog.pg_namespace pn on pn.oid = p.relnamespace
                 cross join lateral (
                   select array_agg(a.attname::text order by a.attnum) as columns,
                          array_agg(b.attname::text order by a.attnum) as targets
                     from unnest(k.conkey, k.confkey) pair (own, other)
                     join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attnum = pair.own
                     join pg_catalog.pg_attribute b on b.attrelid = p.oid and b.attnum = pair.other) pairs
                 order by k.conname""",
                row -> new ForeignKey(
                        new TableName(row.getString(1), row.getString(2)),
                        List.of((String[]) row.getArray(3).getArray()),
                        new TableName(row.getString(4), row.getString(5)),
                        List.of((String[]) row.getArray(6).getArray())),
                tables.stream().map(ruled -> ruled.table().name().schema()).toArray(String[]::new),
                tables.stream().map(ruled -> ruled.table().name().name()).toArray(String[]::new));
        return new CollectionTables(tables.stream()
                .map(child -> new CollectionTables.TableKeys(
                        child.table().name(),
                        keyOf(child),
                        columnsOf(child),
                        foreignKeys.stream()
                                .filter(key -> key.from().equals(child.table().name()))
                                .flatMap(key -> tables.stream()
                                        .filter(parent ->
                                                key.to().equals(parent.table().name()))
                                        .flatMap(parent -> reference(key, child, parent).stream()))
                                .distinct()
                                .toList()))
                .toList());
    }

    /** Empty unless it points at the parent's key, from columns that the caller gets. */
    private static Optional<CollectionTables.TableReference> reference(
            ForeignKey key, RuledTable child, RuledTable parent) {
        var parentKey = parent.table().shape().keyColumns();
        var shown = child.columns();
        var columns = parentKey.stream()
                .filter(target -> key.targets().contains(target.name()))
                .map(target -> key.columns().get(key.targets().indexOf(target.name())))
                .flatMap(name -> shown.stream().filter(column -> column.name().equals(name)))
                .map(child::nameOf)
                .toList();
        return columns.size() == parentKey.size()
                        && columns.size() == key.columns().size()
                ? Optional.of(new CollectionTables.TableReference(
                        columns, parent.table().name(), keyOf(parent)))
                : Optional.empty();
    }

    private static List<CollectionTables.TableColumn> columnsOf(RuledTable ruled) {
        return ruled.columns().stream()
                .map(column -> new CollectionTables.TableColumn(
                        ruled.nameOf(column), column.form().path("kind").asText()))
                .toList();
    }

    private static List<String> keyOf(RuledTable ruled) {
        return ruled.table().shape().keyColumns().stream().map(ruled::nameOf).toList();
    }
}
