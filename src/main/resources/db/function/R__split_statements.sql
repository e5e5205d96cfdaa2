create or replace function tidemark.split_statements(p_sql text) returns text[]
language plpgsql stable set search_path = pg_catalog, pg_temp as $body$
-- The statements in p_sql, without the comments that precede them. Null if there is any doubt about
-- where one ends, since the text after it may be secret.
declare
  v_statements text[] := '{}';
  v_token text;
  v_previous text := '';
  v_at integer := 1;
  v_start integer;
  -- What ends the string, name or comment that the token is in.
  v_closer text;
  v_depth integer := 0;
  v_escapes boolean := false;
  v_skip_to integer := 0;
begin
  if strpos(p_sql, '*/*') > 0 then
    return null;
  end if;

  for v_token in
    select token[1] from regexp_matches(
      p_sql || E'\n;', $re$--|/\*|\*/|\$(?:[[:alpha:]_]\w*)?\$|\s+|[^-/*$'"\\;\s][^-/*$'"\\;\r\n]*|.$re$, 'g') token
  loop
    if v_at < v_skip_to then
      if v_at + length(v_token) > v_skip_to then
        return null;
      end if;
    elsif v_closer = '*/' then
      v_depth := v_depth + case v_token when '/*' then 1 when '*/' then -1 else 0 end;
      v_closer := case when v_depth > 0 then v_closer end;
    elsif v_closer = '--' then
      v_closer := case when v_token !~ '[\r\n]' then v_closer end;
    elsif v_closer is not null then
      if v_token = E'\\' and v_escapes then
        v_skip_to := case when substr(p_sql, v_at + 1, 1) in ('''', E'\\') then v_at + 2 else 0 end;
      elsif v_token = v_closer then
        v_closer := null;
      end if;
    elsif v_token = '--' then
      v_closer := '--';
    elsif v_token = '/*' then
      v_closer := '*/';
      v_depth := 1;
    elsif v_token = ';' then
      if v_start is not null then
        v_statements := v_statements || rtrim(substr(p_sql, v_start, v_at - v_start), E' \t\r\n');
      end if;
      v_start := null;
    elsif v_start is not null or v_token ~ '\S' then
      v_start := coalesce(v_start, v_at);
      if v_token in ('''', '"') then
        v_closer := v_token;
        -- A doubled quote reads as one string that ends and another of the same kind that begins.
        v_escapes := v_token = '''' and (v_previous ~ '(^|[^\w$])[eE]$' or (v_previous = '''' and v_escapes)
                                        or current_setting('standard_conforming_strings') = 'off');
      elsif v_token ~ '^\$.*\$$' and v_previous !~ '[\w$]$' then
        v_skip_to := v_at + 2 * length(v_token) + nullif(strpos(substr(p_sql, v_at + length(v_token)), v_token), 0) - 1;
        if v_skip_to is null then
          return null;
        end if;
      end if;
    end if;
    v_previous := v_token;
    v_at := v_at + length(v_token);
  end loop;

  return case when v_closer is null and v_start is null then v_statements end;
end $body$;
