create or replace function tidemark.refusal(p_relation oid) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Why changes to p_relation cannot be tracked correctly, or null if they can.
begin
  return (
    select reason
      from (select c.oid, case
                when n.nspname in ('tidemark', 'information_schema') or starts_with(n.nspname, 'pg_')
                  then format('%s belongs to PostgreSQL or to Tidemark itself.', c.oid::regclass)
                when c.relkind in ('v', 'm')
                  then format('%s is a view. Track the tables that it reads from.', c.oid::regclass)
                when c.relkind = 'f'
                  then format('%s is a foreign table, whose rows change on another server.', c.oid::regclass)
                when c.relkind not in ('r', 'p')
                  then format('%s is not a table.', c.oid::regclass)
                when c.relpersistence <> 'p'
                  then format('%s is unlogged, so a crash empties it without a trace. Make it LOGGED.', c.oid::regclass)
                when c.relispartition and c.oid = p_relation
                  then format('%s is a partition. Track %s.', c.oid::regclass, pg_partition_root(c.oid))
                when c.relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid)
                  then format('Other tables inherit from %s, and its key does not cover their rows. '
                              'Track those tables.', c.oid::regclass)
                when c.oid = p_relation and tidemark.are_too_nested(array(
                       select atttypid from pg_attribute where attrelid = c.oid and atttypid >= 16384))
                  then format('The composite types of %s have over 20,000 nested fields in all.', c.oid::regclass)
              end as reason
              from pg_class c join pg_namespace n on n.oid = c.relnamespace
             where c.oid = any (tidemark.members_of(p_relation))) checked
     where reason is not null
     order by oid
     limit 1);
end $$;
