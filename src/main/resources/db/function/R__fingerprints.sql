create or replace function tidemark.fingerprints(p_relations oid[]) returns table (relation oid, fingerprint bigint)
language plpgsql stable set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off
set plan_cache_mode = force_generic_plan as $$
-- For each of p_relations that exists, a number that changes whenever describe_table's answer may have. It adds up the
-- versions of the catalog rows behind that answer. Without event triggers every round asks, so each catalog is read
-- once for all tables, and only partitioned tables and those with types of their own cost a function call.
begin
  return query
    with root as (select oid, xmin, relnamespace, relkind from pg_class where oid = any (p_relations)),
         attribute as (select attrelid, xmin, atttypid from pg_attribute where attrelid = any (p_relations) and attnum > 0),
         partition as (select root.oid as root, member from root, unnest(tidemark.members_of(root.oid)) member
                        where root.relkind = 'p'),
         -- Types below 16384 are built in and never change.
         used as (select attrelid as root, tidemark.types_of(attrelid) as type_id
                    from (select distinct attrelid from attribute where atttypid >= 16384) custom)
    select owner, (sum(hashtextextended(stamp::text, 0)) % 9223372036854775807)::int8
      from (select oid, xmin from root
            union all select oid, (select xmin from pg_namespace where oid = relnamespace) from root
            union all select attrelid, xmin from attribute
            union all select tgrelid, xmin from pg_trigger where tgrelid = any (p_relations)
            union all select inhparent, xmin from pg_inherits where inhparent = any (p_relations)
            union all select conrelid, xmin from pg_constraint where conrelid = any (p_relations)
            union all select indrelid, unnest(array[xmin, (select xmin from pg_class where oid = indexrelid)])
                        from pg_index where indrelid = any (p_relations)
            union all select root, unnest(array(select xmin from pg_class where oid = member
                                                -- A vacuum that finds a partition empty changes its row in place.
                                                union all select xmin from pg_class where oid = member and reltuples = 0
                                                union all select xmin from pg_trigger where tgrelid = member))
                        from partition
            union all select root, unnest(array(select xmin from pg_type where oid = type_id
                                                union all select xmin from pg_enum where enumtypid = type_id
                                                union all select xmin from pg_attribute
                                                           where attrelid = (select typrelid from pg_type where oid = type_id)))
                        from used) stamps (owner, stamp)
     group by owner;
end $$;
