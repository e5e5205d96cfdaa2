create or replace function tidemark.await_open_transactions(p_relations oid[], p_readers_too boolean) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
-- Returns once the transactions that are writing p_relations now, or also reading them, have ended. Call it before
-- asking for a lock that conflicts with theirs. Simply asking would make every new writer queue behind the request for
-- as long as it waits. This only watches, so the request that follows meets none but young transactions.
-- Raises: lock_not_available if one is still open after 400 ms.
declare
  v_deadline timestamptz := clock_timestamp() + '400 ms';
  v_open text[];
begin
  loop
    v_open := array(
      select virtualtransaction from pg_locks
       where relation in (select unnest(p_relations)) and granted and pid is distinct from pg_backend_pid()
         and database = (select oid from pg_database where datname = current_database())
         and mode <> 'SIReadLock' and (p_readers_too or mode not in ('AccessShareLock', 'RowShareLock'))
         and (v_open is null or virtualtransaction = any (v_open)));
    exit when v_open = '{}';
    if clock_timestamp() > v_deadline then
      raise exception 'A transaction that uses the table is still open.' using errcode = 'lock_not_available';
    end if;
    perform pg_sleep(0.01);
  end loop;
end $$;
