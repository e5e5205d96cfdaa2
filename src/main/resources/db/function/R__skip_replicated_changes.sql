-- The capture triggers also fire for rows that a subscription applies, which is right for a table that is fed from
-- elsewhere. But a clone that is fed our own tables as well, as in a blue/green upgrade, gets the original's intake
-- row for the same change, and would log it twice. So there, what the triggers capture is dropped.
--
-- A test in the trigger would cost every writer. A replica rule is left out when the INSERT is planned, unless
-- session_replication_role is replica, and rules do not apply to the rows that the subscription itself inserts.
create or replace rule skip_replicated_changes as on insert to tidemark.intake
  where exists (select from pg_catalog.pg_subscription_rel carried
                  join pg_catalog.pg_stat_subscription worker on worker.subid = carried.srsubid
                 where carried.srrelid = 'tidemark.intake'::regclass and worker.pid = pg_catalog.pg_backend_pid())
  do instead nothing;
alter table tidemark.intake enable replica rule skip_replicated_changes;
