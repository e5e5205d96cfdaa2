package dev.tidemark.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A function that a device can call with named arguments.
 *
 * @param returnForm the descriptor that {@code ValueType.of} reads; a JSON null for {@code void}
 */
public record SqlFunction(TableName name, List<Argument> arguments, JsonNode returnForm, boolean returnsSet) {
    /**
     * An input of the function.
     *
     * @param type qualified and quoted, with no length that a cast could cut a value to
     */
    public record Argument(String name, String type, JsonNode form, boolean optional) {}

    /** The overloads of that name, leaving out any with an unnamed, variadic or polymorphic argument. */
    public static List<SqlFunction> callable(Connection connection, TableName name) throws SQLException {
        return Sql.list(
                connection,
                """
                select coalesce(args.inputs, '[]'), p.proretset,
                       case when p.prorettype = 'pg_catalog.void'::pg_catalog.regtype then 'null'
                            when args.output_count > 1
                              then pg_catalog.jsonb_build_object('kind', 'composite', 'fields', args.outputs)
                            else tidemark.describe_type(p.prorettype) end
                  from pg_catalog.pg_proc p
                  join pg_catalog.pg_namespace n on n.oid = p.pronamespace
                 cross join lateral (
                   select pg_catalog.jsonb_agg(pg_catalog.jsonb_build_object(
                            'name', name, 'type', type, 'form', form,
                            'optional', input_place > p.pronargs - p.pronargdefaults) order by place)
                            filter (where input) as inputs,
                          pg_catalog.jsonb_agg(pg_catalog.jsonb_build_object(
                            'name', coalesce(name, 'column' || place), 'type', form) order by place)
                            filter (where output) as outputs,
                          count(*) filter (where output) as output_count,
                          count(*) filter (where input and (name is null or pseudo)) as unusable
                     from (select nullif(a.name, '') as name, a.place, t.typtype = 'p' as pseudo,
                                  pg_catalog.format('%s.%I', t.typnamespace::pg_catalog.regnamespace, t.typname) as type,
                                  tidemark.describe_type(t.oid) as form,
                                  coalesce(a.mode, 'i') in ('i', 'b') as input, a.mode in ('o', 'b', 't') as output,
                                  count(*) filter (where coalesce(a.mode, 'i') in ('i', 'b'))
                                    over (order by a.place) as input_place
                             from unnest(coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargnames, p.proargmodes)
                                    with ordinality a (type_id, name, mode, place)
                             join pg_catalog.pg_type t on t.oid = a.type_id) listed) args
                 where n.nspname = ?::name and p.proname = ?::name and p.prokind = 'f' and p.provariadic = 0
                   and args.unusable = 0
                   and p.prorettype not in ('pg_catalog.trigger'::pg_catalog.regtype,
                                            'pg_catalog.event_trigger'::pg_catalog.regtype)""",
                row -> new SqlFunction(
                        name,
                        List.of(StoredJson.read(row.getString(1), Argument[].class)),
                        StoredJson.read(row.getString(3), JsonNode.class),
                        row.getBoolean(2)),
                name.schema(),
                name.name());
    }
}
