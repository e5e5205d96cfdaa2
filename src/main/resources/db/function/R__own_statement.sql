create or replace function tidemark.own_statement(p_tag text, p_context text) returns text
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- The text of the DDL statement that fired an event trigger, or null if it cannot be told apart from
-- its neighbours, which may hold passwords. p_context is the event trigger function's PG_CONTEXT.
declare
  v_text text := btrim(current_query(), E'; \t\r\n');
begin
  return case when strpos(v_text, ';') = 0 and strpos(p_context, E'\n') = 0 then v_text end;
end $$;
