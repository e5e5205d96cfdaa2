create or replace function tidemark.pinned_image(p_row anyelement) returns text
language plpgsql stable
set search_path = pg_catalog, pg_temp set datestyle = 'ISO' set extra_float_digits = 1 set quote_all_identifiers = off as $$
-- p_row as text, whatever the caller's settings are.
begin
  return textin(record_out(p_row));
end $$;
