create or replace function tidemark.describe_statement(p_tag text, p_context text, p_ordinal integer) returns jsonb
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- The command and text of the DDL statement that fired an event trigger. The text is null if it cannot
-- be told apart from its neighbours, which may hold passwords.
-- p_context is the event trigger's PG_CONTEXT. p_ordinal is from count_statement, or null inside a function.
declare
  v_sql text := current_query();
  v_statements text[];
  v_candidates text[];
begin
  if p_ordinal is null then
    v_sql := substring(split_part(p_context, E'"\nPL/pgSQL function ', 1) from '^[^\n]*\nSQL statement "(.*)$');
    v_sql := case when strpos(p_context, E'"\nPL/pgSQL function ') > 0 and strpos(v_sql, E'\nSQL statement "') = 0
               then v_sql end;
  end if;

  -- Each statement of a script would read all of it, so a very long one is not read.
  if length(v_sql) <= 500000 then
    v_statements := tidemark.split_statements(v_sql);
  end if;
  v_candidates := case when cardinality(v_statements) = 1 then v_statements else array(
    select statement from unnest(v_statements) with ordinality listed (statement, place)
     where statement ~* ('^' || replace(replace(p_tag, ' TABLE AS', ' TABLE'), ' ',
             '(\s+(or|replace|unique|constraint|global|local|temp|temporary|unlogged))*\s+') || '\y')
     order by place) end;

  -- A rollback undoes the count, comments on roles go uncounted, and a comment between keywords hides a statement.
  if cardinality(v_candidates) > 1 and (p_tag = 'COMMENT' or exists (
       select from unnest(v_statements) statement
        where statement ~* '^(rollback|abort)\y' or statement ~* '^(create|alter|drop)(\s+\w+)?\s*(/\*|--)')) then
    p_ordinal := null;
  end if;
  return jsonb_build_object('command', p_tag, 'statement', left(
    v_candidates[case when cardinality(v_candidates) = 1 then 1 else p_ordinal end], 100000));
end $$;
