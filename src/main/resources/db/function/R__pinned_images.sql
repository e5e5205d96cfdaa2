create or replace function tidemark.pinned_images(p_old anyelement, p_new anyelement) returns text
language plpgsql stable
set search_path = pg_catalog, pg_temp set datestyle = 'ISO' set extra_float_digits = 1 set quote_all_identifiers = off as $$
-- The rows that are not null as text, whatever the caller's settings are. Unlike a cast, concat runs none
-- of the table owner's code.
begin
  return concat(p_old, p_new);
end $$;
