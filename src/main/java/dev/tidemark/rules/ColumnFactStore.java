package dev.tidemark.rules;

import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What rules need to know of columns beyond their {@link Shape}, from PostgreSQL's catalogs. */
public final class ColumnFactStore {
    /**
     * One column, as PostgreSQL has it now.
     *
     * @param baseType the type's spelling with domains unwrapped, or {@code enum}
     * @param leadsIndex whether a valid index over all rows starts with the column
     * @param leadsIndexInC whether such an index also orders it by the "C" collation
     */
    public record Facts(
            String baseType, boolean nullable, boolean hasDefault, boolean leadsIndex, boolean leadsIndexInC) {}

    private ColumnFactStore() {}

    /** By column name. Empty if the table is gone. */
    static Map<String, Facts> of(Connection connection, TableName table) throws SQLException {
        var facts = Sql.list(
                connection,
                """
                select a.attname, not a.attnotnull as nullable, a.atthasdef or a.attidentity <> '' as has_default,
                       (with recursive chain as (
                          select oid, typtype, typbasetype from pg_catalog.pg_type where oid = a.atttypid
                          union all
                          select t.oid, t.typtype, t.typbasetype
                            from pg_catalog.pg_type t join chain on t.oid = chain.typbasetype)
                        select case typtype when 'e' then 'enum' else pg_catalog.format_type(oid, null) end
                          from chain where typtype <> 'd') as base_type,
                       exists (select from pg_catalog.pg_index i
                                where i.indrelid = a.attrelid and i.indkey[0] = a.attnum
                                  and i.indisvalid and i.indpred is null) as leads_index,
                       exists (select from pg_catalog.pg_index i
                                where i.indrelid = a.attrelid and i.indkey[0] = a.attnum
                                  and i.indisvalid and i.indpred is null
                                  and i.indcollation[0] = 'pg_catalog."C"'::pg_catalog.regcollation) as leads_in_c
                  from pg_catalog.pg_attribute a
                  join pg_catalog.pg_class c on c.oid = a.attrelid
                  join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                 where n.nspname = ?::name and c.relname = ?::name and a.attnum > 0 and not a.attisdropped""",
                row -> Map.entry(
                        row.getString("attname"),
                        new Facts(
                                row.getString("base_type"),
                                row.getBoolean("nullable"),
                                row.getBoolean("has_default"),
                                row.getBoolean("leads_index"),
                                row.getBoolean("leads_in_c"))),
                table.schema(),
                table.name());
        return facts.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The labels of a column whose type is an enum, or a domain over one. */
    static List<String> labels(Connection connection, TableName table, String column) throws SQLException {
        return Sql.list(connection, """
                with recursive chain (id) as (
                  select a.atttypid
                    from pg_catalog.pg_attribute a
                    join pg_catalog.pg_class c on c.oid = a.attrelid
                    join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                   where n.nspname = ?::name and c.relname = ?::name and a.attname = ?::name
                  union all
                  select t.typbasetype from pg_catalog.pg_type t join chain on t.oid = chain.id)
                select enumlabel from pg_catalog.pg_enum join chain on enumtypid = chain.id""", row -> row.getString(1), table.schema(), table.name(), column);
    }

    /** Schema, table and name of each column in which different strings can be equal. */
    static Set<List<String>> looselyCollated(Connection connection) throws SQLException {
        return Set.copyOf(
                Sql.list(connection, """
                select n.nspname, c.relname, a.attname
                  from pg_catalog.pg_collation l
                  join pg_catalog.pg_attribute a on a.attcollation = l.oid
                  join pg_catalog.pg_class c on c.oid = a.attrelid
                  join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                 where not l.collisdeterministic""", row -> List.of(row.getString(1), row.getString(2), row.getString(3))));
    }
}
