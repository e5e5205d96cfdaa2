create or replace function tidemark.members_of(p_relation oid) returns oid[]
language plpgsql stable set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
-- p_relation and its partitions at any depth. pg_partition_tree would lock them.
-- Only a partitioned table is asked for its partitions. With one parent in pg_inherits, the planner would read all of
-- that for each leaf.
begin
  return array(
    with recursive member (relation) as (
      select p_relation
      union all
      select inhrelid
        from (select relation from member where (select relkind = 'p' from pg_class where oid = relation) offset 0) parent,
             lateral (select inhrelid from pg_inherits where inhparent = relation and not inhdetachpending offset 0) child)
    select relation from member);
end $$;
