create or replace function tidemark.adopt(p_relation oid, p_details jsonb) returns integer
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Starts capturing a newcomer, or a table that takes the name of a dropped tracked table, and returns its id.
-- Returns null for any other table. The caller holds start_capture's lock.
declare
  v_table_id integer := tidemark.known_id(p_relation);
  v_planned boolean := coalesce(tidemark.plan_for(p_relation), false);
begin
  if (v_table_id is null and not tidemark.is_newcomer(p_relation)) or tidemark.attached_id(p_relation) is not null
     or coalesce(tidemark.refusal(p_relation), tidemark.missing_right(p_relation)) is not null then
    return null;
  elsif v_table_id is null then
    insert into tidemark.tracked_table (wanted, via_schema) values (true, not v_planned) returning id into v_table_id;
  elsif v_planned and exists (select from tidemark.tracked_table where id = v_table_id and not wanted) then
    update tidemark.tracked_table set wanted = true, via_schema = false where id = v_table_id;
  elsif not exists (select from tidemark.tracked_table t join tidemark.table_state s on s.table_id = t.id
                     where t.id = v_table_id and t.wanted and s.relation <> p_relation) then
    return null;
  end if;

  perform tidemark.start_capture(v_table_id, p_relation, p_details);
  return v_table_id;
end $$;
