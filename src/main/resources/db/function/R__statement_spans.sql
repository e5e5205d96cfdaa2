create or replace function tidemark.statement_spans(p_sql text, p_tag text) returns integer[]
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- The start and length in p_sql of each statement that can have the command tag p_tag, in one flat list.
-- Empty if counting them would not tell them apart.
--
-- Every statement of a script asks, so the answer is kept in the session: splitting the script anew each
-- time is quadratic. Only numbers are kept, since a pooler hands the session on. Any role can set the
-- variable, so they come with a signature.
declare
  v_variable text := 'tidemark.spans_' || replace(p_tag, ' ', '_');
  v_kept text[] := string_to_array(current_setting(v_variable, true), ' ');
  v_subject bytea := sha256(convert_to(p_tag || p_sql, getdatabaseencoding()));
  v_statements text[];
  v_candidates text[];
  v_spans integer[];
begin
  if v_kept[1] = tidemark.signature(v_subject || textsend(v_kept[2])) then
    return v_kept[2];
  end if;

  v_statements := tidemark.split_statements(p_sql);
  v_candidates := case when cardinality(v_statements) = 1 then v_statements else array(
    select statement from unnest(v_statements) with ordinality listed (statement, place)
     where statement ~* ('^' || replace(replace(p_tag, ' TABLE AS', ' TABLE'), ' ',
             '(\s+(or|replace|unique|constraint|global|local|temp|temporary|unlogged))*\s+') || '\y')
     order by place) end;

  -- A rollback undoes the count, comments on roles go uncounted, and a comment between keywords hides a statement.
  if cardinality(v_candidates) > 1 and (p_tag = 'COMMENT' or exists (
       select from unnest(v_statements) statement
        where statement ~* '^(rollback|abort)\y' or statement ~* '^(create|alter|drop)(\s+\w+)?\s*(/\*|--)')) then
    v_candidates := '{}';
  end if;

  v_spans := array(select unnest(array[strpos(p_sql, statement), length(statement)]) from unnest(v_candidates) statement);
  if cardinality(v_statements) is distinct from 1 then
    perform set_config(v_variable, tidemark.signature(v_subject || textsend(v_spans::text)) || ' ' || v_spans::text, false);
  end if;
  return v_spans;
end $$;
