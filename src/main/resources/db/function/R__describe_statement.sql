create or replace function tidemark.describe_statement(p_tag text, p_context text, p_ordinal integer) returns jsonb
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- The command and text of the DDL statement that fired an event trigger. The text is null if it cannot
-- be told apart from its neighbours, which may hold passwords.
-- p_context is the event trigger's PG_CONTEXT. p_ordinal is from count_statement, or null inside a function.
declare
  v_sql text := current_query();
  v_spans integer[];
begin
  if p_ordinal is null then
    v_sql := substring(split_part(p_context, E'"\nPL/pgSQL function ', 1) from '^[^\n]*\nSQL statement "(.*)$');
    v_sql := case when strpos(p_context, E'"\nPL/pgSQL function ') > 0 and strpos(v_sql, E'\nSQL statement "') = 0
               then v_sql end;
  end if;

  -- Splitting a very long script would hold up the migration.
  if length(v_sql) <= 500000 then
    v_spans := tidemark.statement_spans(v_sql, p_tag);
  end if;
  if cardinality(v_spans) = 2 then
    p_ordinal := 1;
  end if;
  return jsonb_build_object('command', p_tag, 'statement',
    left(substr(v_sql, v_spans[2 * p_ordinal - 1], v_spans[2 * p_ordinal]), 100000));
end $$;
