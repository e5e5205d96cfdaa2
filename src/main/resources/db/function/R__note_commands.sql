create or replace function tidemark.note_commands(p_tag text, p_context text, p_ordinal integer) returns void
language plpgsql set search_path = pg_catalog, pg_temp set jit = off as $$
-- At ddl_command_end: notes the statement once for each tracked table that it concerns, and starts
-- capturing tables that it brought into a tracked schema. The arguments are describe_statement's.
declare
  v_details jsonb;
  v_table record;
  v_table_id integer;
  v_created boolean;
begin
  if p_tag in ('CREATE TABLE', 'ALTER TABLE') and tidemark.note_partition(p_tag, p_context, p_ordinal) then
    return;
  end if;

  for v_table in
    with recursive command as (
      select classid, objid from pg_event_trigger_ddl_commands()
       where schema_name is distinct from 'pg_temp' and schema_name is distinct from 'tidemark' and not in_extension
    ), target (relation, locked) as (
      select coalesce((select indrelid from pg_index where indexrelid = objid), objid), p_tag <> 'ALTER INDEX'
        from command where classid = 'pg_class'::regclass
      union
      select tgrelid, true from command join pg_trigger t on t.oid = objid where classid = 'pg_trigger'::regclass
      union
      select polrelid, true from command join pg_policy p on p.oid = objid where classid = 'pg_policy'::regclass
      union
      select ev_class, true from command join pg_rewrite r on r.oid = objid where classid = 'pg_rewrite'::regclass
      union
      select conrelid, true from command join pg_constraint c on c.oid = objid where classid = 'pg_constraint'::regclass
      union
      -- A change to a type's attributes reaches the tables that were created OF it.
      select typed.oid, true
        from command join pg_class composite on composite.oid = objid join pg_class typed on typed.reloftype = composite.reltype
       where classid = 'pg_class'::regclass and p_tag = 'ALTER TYPE' and composite.relkind = 'c'
      union
      -- A change to a parent reaches the tables that inherit from it.
      select inhrelid, locked from target join pg_inherits on inhparent = relation where p_tag = 'ALTER TABLE'
    ), changed_type (type_id) as (
      select objid from command where classid = 'pg_type'::regclass and p_tag in ('ALTER TYPE', 'ALTER DOMAIN')
      union
      -- Every table and view is a type too, which a column can have.
      select t.oid
        from target join pg_type t on t.oid = (select reltype from pg_class where oid = relation)
       where (starts_with(p_tag, 'ALTER ') or p_tag = 'CREATE VIEW')
         and exists (select from pg_depend
                      where refclassid = 'pg_type'::regclass and refobjid in (t.oid, t.typarray) and deptype = 'n')
    ), tracked (relation) as (
      select tgrelid from pg_trigger where tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
    ), indirect (relation) as (
      select relation from tracked
       where exists (select from changed_type)
         and array(select tidemark.types_of(relation)) && array(select type_id from changed_type)
      union
      select relation from tracked
       where p_tag = 'ALTER SCHEMA'
         and (select relnamespace from pg_class where oid = relation) in (select objid from command)
      union
      -- A table that gains or loses an heir.
      select inhparent from target join pg_inherits on inhrelid = relation
       where (select not relispartition from pg_class where oid = relation)
    )
    select relation, bool_or(locked) as locked
      from (select relation, locked from target
            union all select pg_partition_root(relation), locked from target
            union all select relation, false from indirect) concerned
     where (select relkind in ('r', 'p') from pg_class where oid = relation)
     group by relation
     order by relation
  loop
    v_details := coalesce(v_details, tidemark.describe_statement(p_tag, p_context, p_ordinal));
    v_created := exists (select from pg_event_trigger_ddl_commands()
                          where objid = v_table.relation and command_tag in ('CREATE TABLE', 'CREATE TABLE AS', 'SELECT INTO'));
    if v_created or (v_table.locked and p_tag = 'ALTER TABLE') then
      v_table_id := tidemark.adopt(v_table.relation, v_details || jsonb_build_object('created', v_created));
      if v_table_id is not null and p_tag in ('CREATE TABLE AS', 'SELECT INTO') then
        perform tidemark.capture_existing_rows(v_table_id, v_table.relation);
      end if;
      continue when v_table_id is not null;
    end if;

    v_table_id := tidemark.known_id(v_table.relation);
    continue when v_table_id is null;
    if v_table.locked and tidemark.attached_id(v_table.relation) is not null
       and tidemark.missing_right(v_table.relation) is null and tidemark.refusal(v_table.relation) is null then
      perform tidemark.guard_partitions(v_table_id, v_table.relation, tidemark.members_of(v_table.relation));
    end if;
    perform tidemark.note_definition(v_table_id, v_table.relation, v_table.locked, v_details);
  end loop;
end $$;
