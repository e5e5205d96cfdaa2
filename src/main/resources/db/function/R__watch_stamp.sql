create or replace function tidemark.watch_stamp() returns text
language plpgsql stable set search_path = pg_catalog, pg_temp as $$
-- Null unless all our event triggers are on. Other sessions may still skip them.
begin
  return (select string_agg(xmin::text, ',' order by evtname)
            from pg_event_trigger
           where evtname in ('tidemark_ddl', 'tidemark_drop', 'tidemark_rewrite') and evtenabled = 'A'
          having count(*) = 3 and current_setting('event_triggers', true) is distinct from 'off');
end $$;
