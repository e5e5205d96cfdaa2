create or replace function tidemark.describe_table(p_table_id integer, p_relation oid) returns jsonb
language plpgsql stable
set search_path = pg_catalog, pg_temp set quote_all_identifiers = off set enable_seqscan = off set jit = off as $$
-- p_relation as Definition.java reads it, or null if it does not exist.
-- Locks: waits for none. That rules out pg_get_expr, pg_get_indexdef and the like, which would make the sealer
-- wait for a running migration.
declare
  v_members oid[] := tidemark.members_of(p_relation);
  v_types oid[] := array(select tidemark.types_of(p_relation));
begin
  return (
    select jsonb_build_object(
      'home', tidemark.home(),
      'relation', c.oid::int8,
      'schema', (select nspname from pg_namespace where oid = c.relnamespace),
      'name', c.relname,
      'partitioned', c.relkind = 'p',
      'partition', c.relispartition,
      'refusal', tidemark.refusal(c.oid),
      'columns', array(
        select jsonb_build_object(
                 'number', a.attnum, 'name', a.attname, 'typeId', a.atttypid::int8,
                 'type', format_type(a.atttypid, a.atttypmod), 'form', tidemark.describe_type(a.atttypid),
                 'generated', a.attgenerated <> '' or a.attidentity = 'a', 'virtual', a.attgenerated = 'v',
                 -- pg_depend has these too, but in another form in PostgreSQL 14 than later.
                 'reads', case when a.attgenerated = 's' then array(
                   select distinct hit[1]::integer
                     from pg_attrdef, regexp_matches(adbin::text, ':varattno ([0-9]+)', 'g') hit
                    where adrelid = c.oid and adnum = a.attnum order by 1) end,
                 'notNull', a.attnotnull, 'hasDefault', a.atthasdef, 'stamp', a.xmin::text || '.' || a.cmin::text,
                 'defaultId', (select oid::int8 from pg_attrdef where adrelid = c.oid and adnum = a.attnum),
                 'filled', older_rows.filled,
                 'fill', case when older_rows.filled then tidemark.fill_of(v_members, a.attname) end,
                 -- Types below 16384 are built in. A cast that somebody has written may do anything.
                 'enumerated', a.atttypid >= 16384 and exists (
                   select from pg_type t
                    where t.oid in (a.atttypid, (select typelem from pg_type where oid = a.atttypid)) and t.typtype = 'e'
                      and not exists (select from pg_cast where t.oid in (castsource, casttarget) and castfunc <> 0)),
                 'labels', case when a.atttypid < 16384 then '{}' else array(
                   select oid::text from pg_enum
                    where enumtypid = any (array(select tidemark.types_in(array[a.atttypid]))) order by oid) end)
          from pg_attribute a
          cross join lateral (
            select exists (select from pg_attribute
                            where attrelid = any (v_members) and attname = a.attname and atthasmissing) as filled
            offset 0) older_rows
         where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
         order by a.attnum),
      'indexes', array(
        select jsonb_build_object(
                 'id', i.indexrelid::int8, 'name', (select relname from pg_class where oid = i.indexrelid),
                 'columns', indexed.names, 'primary', i.indisprimary, 'valid', i.indisvalid,
                 'identifies', i.indisunique and i.indimmediate and i.indisvalid and not i.indisexclusion
                               and i.indpred is null and i.indexprs is null and indexed.not_null)
          from pg_index i
          cross join lateral (
            select coalesce(array_agg(a.attname order by part.place), '{}') as names,
                   -- PostgreSQL 18 sets attnotnull for a NOT NULL that is NOT VALID, too.
                   coalesce(bool_and(a.attnotnull and not exists (
                     select from pg_constraint k
                      where k.conrelid = c.oid and k.contype = 'n' and not k.convalidated and k.conkey[1] = a.attnum)),
                     false) as not_null
              from unnest(i.indkey) with ordinality part (number, place)
              join pg_attribute a on a.attrelid = c.oid and a.attnum = part.number
             where part.place <= i.indnkeyatts) indexed
         where i.indrelid = c.oid
         order by i.indexrelid),
      -- PostgreSQL 18 lists NOT NULL here too, which the columns already say.
      'constraints', array(select conname from pg_constraint where conrelid = c.oid and contype <> 'n' order by 1),
      'labels', (select coalesce(jsonb_object_agg(oid::text, enumlabel), '{}')
                   from pg_enum where enumtypid = any (v_types)),
      'members', tidemark.describe_members(p_table_id, v_members))
      from pg_class c
     where c.oid = p_relation);
end $$;
