-- ANALYZE and VACUUM lock every table of the database, and an open transaction keeps ANALYZE's locks. They pass over
-- views, which can be locked all the same.
drop table tidemark.round_lock, tidemark.chain_lock;
create view tidemark.round_lock as select true as unused;
create view tidemark.chain_lock as select true as unused;

-- Tables whose changes cannot be sealed for now. Those that one failed transaction wrote share a queue.
create table tidemark.set_aside_table (
  table_id integer primary key,
  queue    bigint not null,
  problem  text not null
);

-- Their intake rows. Here xid only numbers a queue's transactions, in the order in which they are to be sealed.
create table tidemark.set_aside (
  queue  bigint not null,
  xid    xid8 not null,
  change tidemark.captured not null
) with (toast_tuple_target = 8160);
create index set_aside_in_order on tidemark.set_aside (queue, xid);
alter table tidemark.set_aside replica identity full, alter change set storage external, alter change set statistics 0;

-- The sealer reads a large transaction's steps through these, since sorting them at once needs temporary files.
-- Keyed rows are spread over buckets, and rows without a key have none.
alter table tidemark.step add bucket integer;
create index step_by_bucket on tidemark.step (bucket) where bucket is not null;
create index step_by_old_tid on tidemark.step (row_id, era, old_tid) where bucket is null and old_tid >= 0;
create index step_by_new_tid on tidemark.step (row_id, era, new_tid) where bucket is null and new_tid >= 0;
