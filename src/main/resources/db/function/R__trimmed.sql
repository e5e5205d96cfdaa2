create or replace function tidemark.trimmed(p_change tidemark.captured, p_image_bytes integer) returns tidemark.captured
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- p_change, fetched from its toast once and cut to what the sealer can hold. Its body is null if it is
-- larger than p_image_bytes for each of its images.
declare
  v_body_bytes integer := p_image_bytes * greatest(1, num_nonnulls(p_change.old_tid, p_change.new_tid));
begin
  p_change.actor := left(p_change.actor, least(p_image_bytes, 65536));
  p_change.context := left(p_change.context, least(p_image_bytes, 65536));
  -- The sealer receives UTF-8, which can be twice as long as LATIN1.
  if octet_length(p_change.body) > v_body_bytes
     or octet_length(p_change.body) > v_body_bytes / 2 and octet_length(convert_to(p_change.body, 'UTF8')) > v_body_bytes then
    p_change.body := null;
  end if;
  return p_change;
end $$;
