create or replace function tidemark.guard_partitions(p_table_id integer, p_relation oid, p_members oid[]) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Gives their triggers to those of p_members that are new partitions of p_relation, which the caller's transaction has
-- locked already. Other repairs are the service's.
begin
  perform tidemark.attach_triggers(p_table_id, p_relation, array(
    select member from unnest(p_members) member
     where member <> p_relation and not exists (
       select from pg_trigger where tgrelid = member and tgfoid = 'tidemark.capture_truncate'::regproc
          and tidemark.table_id_of(tgargs) = p_table_id)));
end $$;
