-- A money value is a bare count of minor units, which each session prints by its own lc_monetary.
-- The database's way of reading it is fixed here, once, because a later caller may have hidden the
-- server's setting behind its own, and because a value must keep one JSON form for good.
do $install$
declare
  v_session_locale text := pg_catalog.current_setting('lc_monetary');
  v_scale integer;
  v_point text;
begin
  if pg_catalog.to_regprocedure('tidemark.describe_money()') is not null then
    return;
  end if;

  perform pg_catalog.set_config('lc_monetary', coalesce(
    (select pg_catalog.substr(setting, pg_catalog.length('lc_monetary=') + 1)
       from pg_catalog.pg_db_role_setting s, pg_catalog.unnest(s.setconfig) as setting
      where s.setrole = 0
        and s.setdatabase = (select oid from pg_catalog.pg_database where datname = pg_catalog.current_database())
        and pg_catalog.starts_with(setting, 'lc_monetary=')),
    (select reset_val from pg_catalog.pg_settings where name = 'lc_monetary')), true);
  v_scale := pg_catalog.scale(1::pg_catalog.money::numeric);
  v_point := coalesce(pg_catalog.substring(1::pg_catalog.money::text, '1(.)0'), '.');
  perform pg_catalog.set_config('lc_monetary', v_session_locale, true);

  execute pg_catalog.format(
    'create function tidemark.describe_money() returns jsonb language sql immutable return %L::jsonb',
    pg_catalog.jsonb_build_object('kind', 'money', 'scale', v_scale, 'point', v_point));
end $install$;

create or replace function tidemark.describe_nested_type(p_type oid, p_depth integer) returns jsonb
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- describe_type for a type that lies p_depth levels inside another.
declare
  v_type pg_type;
begin
  select * into v_type from pg_type where oid = p_type;
  while v_type.typtype = 'd' loop
    select * into v_type from pg_type where oid = v_type.typbasetype;
  end loop;

  -- Each level doubles the quotes of the text inside it, so no value under 1 GB reaches this depth.
  if v_type.oid is null or p_depth > 32 then
    return '{"kind": "text"}';
  end if;

  -- Not typelem or typcategory: int2vector, oidvector, point and name have those, and print otherwise.
  if v_type.typoutput = 'array_out'::regproc then
    return jsonb_build_object(
      'kind', 'array',
      'delimiter', (select typdelim::text from pg_type where oid = v_type.typelem),
      'element', tidemark.describe_nested_type(v_type.typelem, p_depth + 1));
  elsif v_type.typtype = 'c' then
    return jsonb_build_object('kind', 'composite', 'fields', (
      select coalesce(jsonb_agg(jsonb_build_object(
               'name', attname::text,
               'type', tidemark.describe_nested_type(atttypid, p_depth + 1)) order by attnum), '[]')
        from pg_attribute
       where attrelid = v_type.typrelid and attnum > 0 and not attisdropped));
  elsif v_type.typtype in ('r', 'm') then
    return jsonb_build_object(
      'kind', case v_type.typtype when 'r' then 'range' else 'multirange' end,
      'subtype', tidemark.describe_nested_type(
        (select rngsubtype from pg_range where v_type.oid in (rngtypid, rngmultitypid)), p_depth + 1));
  elsif v_type.oid = 'money'::regtype then
    return tidemark.describe_money();
  elsif v_type.oid = 'json'::regtype then
    return '{"kind": "json", "verbatim": true}';
  end if;

  return jsonb_build_object('kind', case
    when v_type.typnamespace <> 'pg_catalog'::regnamespace then 'text'
    when v_type.typname in ('bool', 'int8', 'numeric', 'float4', 'float8', 'uuid', 'bytea',
                            'date', 'time', 'timetz', 'timestamp', 'timestamptz', 'interval')
      then v_type.typname::text
    when v_type.typname in ('int2', 'int4') then 'int4'
    when v_type.typname = 'jsonb' then 'json'
    when v_type.typname in ('oid', 'xid', 'xid8', 'cid') then 'unsigned'
    when v_type.typname like 'reg%' then 'reg'
    else 'text'
  end);
end $$;

create or replace function tidemark.describe_type(p_type oid) returns jsonb
language sql stable set search_path = pg_catalog, pg_temp as $$
  -- What decides the JSON form of p_type's values, as read by ValueType.of. It holds no OID and no
  -- type name, so it outlives the type and a restore, and equal results mean equal JSON forms.
  -- Reads only the catalogs and runs no user code. An unknown type is text, and so is one that is too large to describe.
  -- Raises: nothing.
  select case when p_type >= 16384 and tidemark.are_too_nested(array[p_type]) then '{"kind": "text"}'
              else tidemark.describe_nested_type(p_type, 0) end
$$;
