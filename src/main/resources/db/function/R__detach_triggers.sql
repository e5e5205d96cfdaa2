create or replace function tidemark.detach_triggers(p_table_id integer, p_keep oid[]) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Drops the triggers that carry p_table_id from every table of ours but those in p_keep.
-- Locks: ACCESS EXCLUSIVE on each table that loses one.
declare
  v_statements text[];
  v_relations oid[];
  v_statement text;
begin
  select array_agg(format('drop trigger %I on %s', tgname, tgrelid::regclass)
                   order by tgfoid <> 'tidemark.capture_row'::regproc, tgrelid), array_agg(tgrelid)
      into v_statements, v_relations
      from pg_trigger
     where tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc)
       -- This spares most of our other tables' triggers the far slower call below.
       and position(convert_to(p_table_id::text, 'UTF8') in tgargs) > 0
       and tidemark.table_id_of(tgargs) = p_table_id and tgparentid = 0 and tgrelid <> all (p_keep)
       and pg_has_role((select relowner from pg_class where oid = tgrelid), 'usage');
  perform tidemark.await_open_transactions(v_relations, true);
  foreach v_statement in array coalesce(v_statements, '{}') loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;
