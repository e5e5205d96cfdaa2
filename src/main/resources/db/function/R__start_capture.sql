create or replace function tidemark.start_capture(p_table_id integer, p_relation oid, p_details jsonb) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Starts capturing p_relation under p_table_id. The sealer works out its options, and applies any in p_details on top.
-- The caller holds a lock on p_relation that keeps writers out until it commits.
begin
  perform tidemark.attach_triggers(p_table_id, p_relation, tidemark.members_of(p_relation));
  perform tidemark.note(p_table_id, 'TRACK',
    p_details || jsonb_build_object('definition', tidemark.describe_table(p_table_id, p_relation)));
end $$;
