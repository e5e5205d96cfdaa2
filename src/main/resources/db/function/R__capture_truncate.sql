create or replace function tidemark.capture_truncate() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
-- Notes that a tracked table, or one partition of it, was truncated. Its argument is the table's id.
begin
  perform tidemark.note(tg_argv[0]::integer, 'TRUNCATE', jsonb_build_object(
    'relations', array[tg_relid::int8], 'root', coalesce(pg_partition_root(tg_relid)::oid, tg_relid)::int8,
    'refilled', exists (select from unnest(tidemark.members_of(tg_relid)) member where pg_relation_size(member) > 0)));
  return null;
end $$;
