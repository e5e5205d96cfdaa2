alter table tidemark.horizon
  -- Of the newest purged entry, so that this entry's own token stays valid.
  add position integer not null default 2147483647,
  -- How far deleting has got. It trails the horizon while a cleanup runs, or after one was interrupted.
  add swept_version bigint not null default 0,
  add swept_position integer not null default 2147483647;

-- Each step of a cleanup locks this row, so replicas take turns without holding a session lock.
create table tidemark.cleanup_lock (id integer primary key check (id = 1));
insert into tidemark.cleanup_lock values (1);

-- One row for each start or promotion of the primary. A read replica that has the row follows that primary.
create table tidemark.incarnation (id text primary key);
