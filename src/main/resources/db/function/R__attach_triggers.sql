create or replace function tidemark.attach_triggers(p_table_id integer, p_relation oid, p_members oid[]) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Gives p_members, which are p_relation or partitions of it, one sound capture trigger of each kind, and
-- makes them fire always. Names carry the id, so that a tracked table can be attached to another, and
-- the OID, so that a dump of the table can create its own trigger beside the one that adopt has made.
-- Locks: SHARE ROW EXCLUSIVE on each table that needs a change, ACCESS EXCLUSIVE on one that loses a
--        trigger, and none on the others.
declare
  v_statement text;
begin
  for v_statement in
    select format('drop trigger %I on %s', name, member::regclass)
      from tidemark.triggers_of(p_table_id, p_members)
     where not sound and not inherited
     order by member <> p_relation, member
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;

  -- Partitions inherit the row trigger, but not the truncate trigger.
  for v_statement in
    select format('create or replace trigger %I after %s on %s for each %s execute function %s(%s)',
                  concat_ws('_', 'tidemark', p_table_id, kind, member), events, member::regclass, level, handler, p_table_id)
      from unnest(p_members) member,
           (values ('row', 'insert or update or delete', 'row', 'tidemark.capture_row'::regproc),
                   ('truncate', 'truncate', 'statement', 'tidemark.capture_truncate')) t (kind, events, level, handler)
     where (member = p_relation or kind = 'truncate')
       and not exists (select from tidemark.triggers_of(p_table_id, array[member]) present where present.handler = t.handler)
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;

  for v_statement in
    select format('alter table only %s enable always trigger %I', member::regclass, name)
      from tidemark.triggers_of(p_table_id, p_members)
     where not always
     order by member <> p_relation, member
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;
