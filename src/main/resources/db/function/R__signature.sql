create or replace function tidemark.signature(p_subject bytea) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- A value for p_subject that no application role can work out, for what we keep in session variables.
begin
  return (select encode(sha256(p_subject || uuid_send(secret)), 'hex') from tidemark.settings);
end $$;
