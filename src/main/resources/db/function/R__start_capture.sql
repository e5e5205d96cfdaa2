create or replace function tidemark.start_capture(p_table_id integer, p_relation oid, p_details jsonb) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Starts capturing p_relation under p_table_id, with the options in p_details or else in its tracked_table row.
-- The caller holds a lock on p_relation that keeps writers out until it commits.
begin
  perform tidemark.attach_triggers(p_table_id, p_relation, tidemark.members_of(p_relation));
  perform tidemark.note(p_table_id, 'TRACK', p_details || jsonb_build_object(
    'options', coalesce(p_details -> 'options', (select options from tidemark.tracked_table where id = p_table_id)),
    'definition', tidemark.describe_table(p_table_id, p_relation)));
end $$;
