create or replace function tidemark.on_ddl() returns event_trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
-- The body of all three event triggers. It never fails the application's statement: after an error
-- it leaves a doubt, which makes the sealer compare the catalogs.
declare
  v_context text;
  v_ordinal integer;
  v_root oid;
begin
  if tg_tag in ('REINDEX', 'REFRESH MATERIALIZED VIEW') then
    return;
  elsif current_setting('tidemark.own_ddl', true) <> '' then
    if current_setting('tidemark.own_ddl') = tidemark.own_ddl_mark() then
      return;
    end if;
  end if;

  get diagnostics v_context = pg_context;
  -- Only a statement that the client sent itself has no caller in the context.
  if strpos(v_context, E'\n') = 0 then
    v_ordinal := tidemark.count_statement(replace(tg_tag, ' TABLE AS', ' TABLE'), tg_event = 'ddl_command_end');
  end if;

  if tg_event = 'ddl_command_end' then
    perform tidemark.note_commands(tg_tag, v_context, v_ordinal);
    -- An older snapshot may not know that the table is tracked.
    if current_setting('transaction_isolation') <> 'read committed' then
      perform tidemark.note(0, 'DOUBT', '{}');
    end if;
  elsif tg_event = 'sql_drop' then
    -- What an ALTER drops is noted when it ends.
    if starts_with(tg_tag, 'DROP ') then
      perform tidemark.note_drops(tg_tag, v_context, v_ordinal);
    end if;
  -- Bits 2 and 4 are a new column's default and a changed type. Other rewrites keep every value.
  elsif pg_event_trigger_table_rewrite_reason() & 6 <> 0 then
    v_root := pg_event_trigger_table_rewrite_oid();
    v_root := coalesce(pg_partition_root(v_root)::oid, v_root);
    if tidemark.known_id(v_root) is not null then
      perform tidemark.note(tidemark.known_id(v_root), 'REWRITE', jsonb_build_object(
        'root', v_root::int8, 'rewrite', tidemark.describe_rewrite(pg_event_trigger_table_rewrite_oid())));
    end if;
  end if;
exception when others then
  begin
    raise log 'tidemark could not record a % statement: %', tg_tag, sqlerrm;
    perform tidemark.note(0, 'DOUBT', '{}');
  exception when others then
    -- Our own schema is being dropped or restored.
  end;
end $$;
