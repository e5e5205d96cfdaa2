create or replace function tidemark.members_of(p_relation oid) returns oid[]
language plpgsql stable set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- p_relation and its partitions at any depth. pg_partition_tree would lock them.
begin
  return array(
    with recursive member (relation) as (
      select p_relation
      union all
      select inhrelid from member join pg_inherits on inhparent = relation
       where not inhdetachpending and (select relispartition from pg_class where oid = inhrelid))
    select relation from member);
end $$;
