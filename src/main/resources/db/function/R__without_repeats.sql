create or replace function tidemark.without_repeats(p_body text) returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- An update's two images, less the long stretches that repeat earlier ones, as an unchanged large value does. The form
-- is "[at from length;...]" and then the text that is left; RepeatedStretches.java reads it. Offsets count bytes from 0.
-- PostgreSQL's own compression does not look back far enough to find them.
-- Raises: nothing. A body that it cannot shorten comes back as it is.
declare
  v_bytes bytea;
  v_size integer := octet_length(p_body);
  v_at integer := v_size / 2;
  v_step integer := 1024;
  v_kept_to integer := 0;
  v_from integer;
  v_length integer;
  v_cuts text[];
  v_left bytea := '';
begin
  -- A conversion could fail the write, and the sealer has no room to rebuild a huge body.
  if getdatabaseencoding() <> 'UTF8' or v_size > 16000000 then
    return p_body;
  end if;
  v_bytes := convert_to(p_body, 'UTF8');

  -- Each search reads up to the whole body, so there are few, and they lie further apart after each miss.
  for v_search in 1..12 loop
    exit when v_at > v_size - 2048;
    -- A cut must not divide a character.
    while get_byte(v_bytes, v_at) & 192 = 128 loop
      v_at := v_at + 1;
    end loop;
    v_from := position(substr(v_bytes, v_at + 1, 256) in v_bytes) - 1;
    v_length := 0;
    while v_from < v_at and v_at + v_length + 1024 < v_size
          and substr(v_bytes, v_from + v_length + 1, 1024) = substr(v_bytes, v_at + v_length + 1, 1024) loop
      v_length := v_length + 1024;
    end loop;

    if v_length = 0 then
      v_at := v_at + v_step;
      v_step := v_step * 2;
    else
      while get_byte(v_bytes, v_at + v_length) & 192 = 128 loop
        v_length := v_length - 1;
      end loop;
      v_cuts := v_cuts || concat_ws(' ', v_at, v_from, v_length);
      v_left := v_left || substr(v_bytes, v_kept_to + 1, v_at - v_kept_to);
      v_kept_to := v_at + v_length;
      v_at := v_kept_to + 1024;
      v_step := 1024;
    end if;
  end loop;
  return coalesce(
    '[' || array_to_string(v_cuts, ';') || ']' || convert_from(v_left || substr(v_bytes, v_kept_to + 1), 'UTF8'), p_body);
end $$;
