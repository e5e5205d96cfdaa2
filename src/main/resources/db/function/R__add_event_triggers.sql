create or replace function tidemark.add_event_triggers() returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Creates the event triggers, or turns them back on. Safe to call again.
-- Raises: insufficient_privilege unless the caller may create event triggers.
declare
  v_trigger record;
begin
  for v_trigger in
    select name, event, evtenabled
      from (values ('tidemark_ddl', 'ddl_command_end'), ('tidemark_drop', 'sql_drop'),
                   ('tidemark_rewrite', 'table_rewrite')) wanted (name, event)
      left join pg_event_trigger on evtname = name
     where evtenabled is distinct from 'A'
  loop
    if v_trigger.evtenabled is null then
      execute format('create event trigger %I on %s execute function tidemark.on_ddl()', v_trigger.name, v_trigger.event);
    end if;
    execute format('alter event trigger %I enable always', v_trigger.name);
  end loop;
  update tidemark.settings set event_triggers = true where not event_triggers;
end $$;
