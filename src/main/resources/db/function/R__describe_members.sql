create or replace function tidemark.describe_members(p_table_id integer, p_members oid[]) returns jsonb
language plpgsql stable
set search_path = pg_catalog, pg_temp set quote_all_identifiers = off set enable_seqscan = off set jit = off as $$
-- The part of describe_table that concerns each of p_members, which are the table or its partitions.
begin
  return (
    select jsonb_object_agg(m.oid::text, jsonb_build_object(
             'name', m.oid::regclass::text, 'storage', m.relfilenode::int8, 'toast', m.reltoastrelid::int8,
             'empty', case when m.relkind = 'p' then true
                           else m.relispartition and m.relpages = 0 and tidemark.has_no_pages(m.oid, m.relfilenode) end,
             'triggers', ours.stamp, 'unguarded', ours.unguarded,
             'fault', case when ours.present < 2 and not ours.unguarded then 'missing' when not ours.sound then 'redefined or doubled'
                           when not ours.always then 'disabled' end))
      from pg_class m
      cross join lateral (
        select coalesce(string_agg(stamp, ',' order by handler, stamp), '') as stamp,
               count(distinct handler) as present, bool_and(sound) as sound, bool_and(always) as always,
               coalesce(count(*) = 1 and bool_and(inherited), false) as unguarded
          from tidemark.triggers_of(p_table_id, array[m.oid])) ours
     where m.oid = any (p_members));
end $$;
