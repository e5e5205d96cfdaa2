create or replace function tidemark.adopt(p_relation oid, p_details jsonb) returns integer
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Starts capturing a table that is new in a tracked schema or takes the name of a dropped tracked
-- table, and returns its id. Returns null for any other table. The caller holds start_capture's lock.
declare
  v_table_id integer := tidemark.known_id(p_relation);
  v_options jsonb := (select s.options
                        from pg_class c
                        join pg_namespace n on n.oid = c.relnamespace
                        join tidemark.tracked_schema s on s.name = n.nspname::text
                       where c.oid = p_relation);
begin
  if (v_table_id is null and v_options is null) or tidemark.attached_id(p_relation) is not null
     or coalesce(tidemark.refusal(p_relation), tidemark.missing_right(p_relation)) is not null then
    return null;
  elsif v_table_id is null then
    insert into tidemark.tracked_table (options, wanted, via_schema) values (v_options, true, true)
    returning id into v_table_id;
    -- Reading the row back would make two serializable migrations conflict.
    p_details := p_details || jsonb_build_object('options', v_options);
  elsif not exists (select from tidemark.tracked_table t join tidemark.table_state s on s.table_id = t.id
                     where t.id = v_table_id and t.wanted and s.relation <> p_relation) then
    return null;
  end if;

  perform tidemark.start_capture(v_table_id, p_relation, p_details);
  return v_table_id;
end $$;
