create or replace function tidemark.count_statement(p_kind text, p_ended boolean) returns integer
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Which statement of its kind, counting from 1, is running in the client's query string. PostgreSQL
-- tells an event trigger only the whole string. Call it with p_ended once for each statement.
declare
  v_query text := extract(epoch from statement_timestamp());
  v_seen text[] := string_to_array(current_setting('tidemark.statements_seen', true), ',');
begin
  if strpos(rtrim(current_query(), E'; \t\r\n'), ';') = 0 then
    return 1;
  elsif v_seen[1] is distinct from v_query then
    v_seen := array[v_query];
  end if;
  if p_ended then
    -- Not local, because the string may commit between its statements.
    perform set_config('tidemark.statements_seen', array_to_string(v_seen || p_kind, ','), false);
  end if;
  return cardinality(array_positions(v_seen, p_kind)) + 1;
end $$;
